"""A sentence with a surface mark, against the same sentence without it."""

from random import Random

from corpus_stats.cues.edits.edit import Arms, Edit, Place, Texts, placed
from corpus_stats.cues.edits.sentences import BUILDINGS, pick
from corpus_stats.cues.surface import MARKS, OF_PREMISE

#: How the sentence ends with the mark, and under the placebo.
_ENDINGS = {
    **{f"has_{name}": (f"old{mark} and small.", "old and small.") for name, mark in MARKS.items()},
    **{f"ends_{name}": (f"old{mark}", "old.") for name, mark in MARKS.items()},
    "ends_full_stop": ("old.", "old"),
    "ends_lower_case": ("old", "old."),
    "ends_upper_case": ("on floor B", "on floor B."),
    "ends_digit": ("on floor 2", "on floor 2."),
    "trailing_space": ("old. ", "old."),
    "has_double_space": ("old  and small.", "old and small."),
    "has_unusual_space": ("old\u00a0and small.", "old and small."),
    "has_space_before_punctuation": ("old .", "old."),
    "has_three_dots": ("old... and small.", "old and small."),
    "has_digit": ("on floor 2.", "on floor two."),
    "has_long_number": ("from 1950.", "from last year."),
    "has_decimal": ("2.5 miles away.", "25 miles away."),
    "has_capitals_in_a_row": ("OLD.", "old."),
    "has_emoji": ("old 🏠.", "old."),
    "has_non_ascii": ("a café.", "a cafe."),
}


def of_mark(name: str, place: Place) -> Edit | None:
    """None for a mark that no sentence at the end can add, such as one at the start."""
    if not (endings := _ENDINGS.get(name.removeprefix(OF_PREMISE))):
        return None

    def draw(pair: Texts, random: Random) -> Arms:
        start = f"The {pick(BUILDINGS, pair, random)} is "
        return placed(start + endings[0], start + endings[1], place)

    one, other = (f"The bakery is {ending}" for ending in endings)
    return Edit(
        name,
        f"a sentence such as “{one}”, and under the placebo “{other}”.",
        draw,
        place,
        is_gain=True,
    )
