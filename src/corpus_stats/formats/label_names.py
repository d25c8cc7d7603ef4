"""The spellings of labels that a reader must know, to tell a header from a row of data."""

import re
import unicodedata

from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL, NON_ENTAILMENT

ALIASES = {
    **dict.fromkeys(("entailment", "entails", "entail", "entailed"), ENTAILMENT),
    "neutral": NEUTRAL,
    **dict.fromkeys(("contradiction", "contradictory", "contradicts", "contradict"), CONTRADICTION),
    **dict.fromkeys(("nonentailment", "notentailment", "noentailment"), NON_ENTAILMENT),
    **dict.fromkeys(("notentailed", "notentails", "notentail", "nonentailed"), NON_ENTAILMENT),
}
_LETTERS = {"e": ENTAILMENT, "n": NEUTRAL, "c": CONTRADICTION}


def fold(label: str) -> str:
    """One spelling for labels that differ in case, spaces or a whole number's `.0`."""
    text = " ".join(unicodedata.normalize("NFKC", label).replace("−", "-").casefold().split())
    if re.fullmatch(r"[-+]?[0-9]{1,9}([.,]0*)?|[-+]?[0-9](\.[0-9]+)?e[-+]?0?[0-9]", text):
        number = float(text.replace(",", "."))
        if number.is_integer() and not re.match(r"0[0-9]", text):
            return str(int(number))
    return text


def inference_name(label: str, letters: bool = True) -> str | None:
    key = re.sub(r"[-_ ]|\.$", "", fold(label))
    return ALIASES.get(key) or (_LETTERS.get(key) if letters else None)


def is_integer(label: str) -> bool:
    return bool(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", label))
