"""Options that are chat messages or whole dialogues: what they all share is the question."""

import re
from itertools import takewhile
from os.path import commonprefix
from typing import Any

_SPEAKER = re.compile(
    r"(?:^|\n)(?:###\s*)?(?:Assistant|AI|Bot|GPT|Response):|<\|assistant\|>|\[/INST\]"
    r"|<\|im_start\|>assistant|assistant<\|end_header_id\|>",
    re.IGNORECASE,
)
_CONTENT = ("content", "value", "text")


def is_chat(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(m, dict) for m in value)


def text_of(value: Any) -> str:
    """A text, a number, a message or a list of them, as one text."""
    if type(value) is str:
        return value
    if isinstance(value, list):
        return "\n\n".join(map(text_of, value))
    if isinstance(value, dict):
        if not (key := next((key for key in _CONTENT if key in value), None)):
            raise ValueError(f"an object has none of the keys {', '.join(_CONTENT)}")
        return text_of(value[key])
    return "" if value is None else str(value)


def parted(question: str, options: list[Any]) -> tuple[str, list[str]]:
    """The question and the replies. The shared turns take the place of a prompt that they hold."""
    if all(map(is_chat, options)):
        turns = zip(*(option[:-1] for option in options), strict=False)
        n = sum(1 for _ in takewhile(lambda turn: turn.count(turn[0]) == len(turn), turns))
        shared, replies = text_of(options[0][:n]), [text_of(option[n:]) for option in options]
    else:
        shared, replies = "", [text_of(option) for option in options]
        if marks := list(_SPEAKER.finditer(commonprefix(replies))):  # noqa: RUF071
            shared = replies[0][: marks[-1].start()].strip()
            replies = [reply[marks[-1].end() :].strip() for reply in replies]
    if question.strip() in shared:
        return shared, replies
    return f"{question}\n\n{shared}".strip() if shared else question, replies
