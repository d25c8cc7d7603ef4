"""The part of a language model's reply that answers the question it was asked."""

import re
from collections.abc import Callable, Iterable

_THOUGHT = re.compile(r"(?s)\A.*</think(?:ing)?>|<think(?:ing)?>.*")
_HEADS = "Question|Q|Problem|Premise|Sentence ?1|Text|Review|Passage|Context|Input|Human|User"
#: A base model goes on in the form of its prompt, with questions of its own.
_NEXT = re.compile(
    rf"(?m)^[ \t#*]*(?:(?:{_HEADS}) ?\d{{0,3}}\** ?:|The following are multiple.choice questions)"
    r"|^.{0,500}\?[ \t]*\n+(?:(?:Options|Choices):\s*)?\(?A[).] .{0,500}\n+\(?B[).] "
)


def spoken(reply: str) -> str:
    """A reply without the reasoning that some models put in <think> tags."""
    return _THOUGHT.sub("", reply) if "think" in reply else reply


def first_turn(reply: str) -> str:
    """A reply up to the first question that it goes on to ask. It may open with its own."""
    start = len(reply) - len(reply.lstrip())
    opening = _NEXT.match(reply.lstrip())
    # Its own question may take several headings, and ends at the first answer.
    if opening and (answer := re.compile(r"(?i)\b(answer|label|verdict)\b").search(reply, start)):
        later = _NEXT.search(reply, answer.end())
        # Several questions from the very start are an echo of the prompt, or else all invented.
        return "" if later else reply
    later = None if opening else _NEXT.search(reply, start + 1)
    return reply[: later.start()] if later else reply


def own_parts(replies: Iterable[str], answers: Callable[[str], object]) -> dict[str, str]:
    """What to read of each reply. `answers` says whether a text holds an answer.

    A reply that answers and then asks is cut there. One that asks before it has answered may be
    quoting its own question, unless most such replies of this model show that it invents them.
    """
    whole = {reply: spoken(reply) for reply in replies}
    cut = {r: turn for r, text in whole.items() if len(turn := first_turn(text)) < len(text)}
    answered = {reply: turn for reply, turn in cut.items() if turn and answers(turn)}
    return whole | (cut if 2 * len(answered) >= len(cut) else answered)
