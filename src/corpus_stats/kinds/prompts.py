"""The default prompts."""

from collections.abc import Sequence

from corpus_stats.errors import option
from corpus_stats.formats.label_names import is_integer
from corpus_stats.models.prompt import Prompt
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, INFERENCE_LABELS, NEUTRAL

_ONE = {"text": "hypothesis", "hypothesis": "hypothesis", "premise": "premise"}
_TWO = {"premise": "premise", "hypothesis": "hypothesis", "text": "hypothesis"}
_ITEM = {"question": "premise", "options": "options"}

ITEM = Prompt(
    "{question}\n\n{options}\n\nReply with the letter of the best option, and nothing "
    "else.\nAnswer:",
    _ITEM,
)
JUDGE = Prompt(
    "{question}\n\n{options}\n\nWhich reply answers the request above better? Reply with its "
    "letter, A or B, and nothing else.\nAnswer:",
    _ITEM,
    option_form=("Reply {letter}:\n{text}", "\n\n"),
)
OPEN = Prompt(
    '{question}\n\nEnd your reply with "The answer is", followed by the answer alone.',
    {"question": "hypothesis", "text": "hypothesis"},
    is_open=True,
)


def of_labels(labels: Sequence[str], two_texts: bool) -> Prompt:
    words = {label: label for label in labels}
    shown, question = "Text: {text}", "Which label fits the text?"
    if two_texts:
        shown, question = "Text 1: {premise}\nText 2: {hypothesis}", "Which label fits the pair?"
    if two_texts and _are_of_inference(labels):
        shown = "Premise: {premise}\nHypothesis: {hypothesis}"
        question = "Given the premise, is the hypothesis true?"
        undecided = "Maybe" if CONTRADICTION in labels else "No"
        words = {
            label: {ENTAILMENT: "Yes", NEUTRAL: undecided}.get(label, "No") for label in labels
        }
    said = ", ".join(words.values())
    text = f"{shown}\n\n{question} Reply with one of these, and nothing else: {said}.\nAnswer:"
    return Prompt(
        None if any(map(is_integer, labels)) else text,
        _TWO if two_texts else _ONE,
        words,
        lacking=(
            "The labels are bare numbers, which tell a language model nothing. Name them with "
            f"`run {option('label_names')}`, or explain them in a {option('prompt')}."
        ),
    )


def _are_of_inference(labels: Sequence[str]) -> bool:
    others = {*labels} - {ENTAILMENT}
    whole = others == {NEUTRAL, CONTRADICTION} or len(others) == 1
    return ENTAILMENT in labels and whole and others <= {*INFERENCE_LABELS}
