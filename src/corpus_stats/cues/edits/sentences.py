"""Everyday things of which something can be said without touching the subject of a pair."""

import re
from random import Random

from corpus_stats.cues.edits.edit import Texts, stems

BUILDINGS = """lighthouse archive observatory bakery pharmacy monastery courthouse brewery embassy
planetarium windmill distillery foundry granary aqueduct sawmill""".split()
QUALITIES = "new famous popular profitable historic expensive spacious modern".split()
#: One for each of those, where praise or blame could be the label.
PLAIN = "wooden circular northern rural square central coastal municipal".split()
PARTS = "cellar website chimney telephone courtyard basement budget flagpole".split()
OFFICIALS = """notary archivist treasurer pharmacist auditor ambassador translator astronomer
registrar novelist senator locksmith""".split()
TOWNS = "Lisbon Oslo Quito Perth Dakar Riga Kyoto Geneva Ottawa Nairobi".split()


def pick(words: list[str], pair: Texts, random: Random) -> str:
    """One that the pair does not mention, unless it mentions them all."""
    taken = stems(*pair)
    return random.choice([word for word in words if not stems(word) & taken] or words)


def slots(pair: Texts, random: Random, qualities: list[str] = QUALITIES) -> dict[str, str]:
    """Words for the slots of a frame, as in `The {building} in {town} is {quality}.`

    `qualities` stand in for `QUALITIES` one for one, so that either list gives the same draws.
    """
    lists = {"building": BUILDINGS, "quality": QUALITIES, "part": PARTS, "official": OFFICIALS}
    found = {name: pick(words, pair, random) for name, words in (lists | {"town": TOWNS}).items()}
    return found | {"quality": qualities[QUALITIES.index(found["quality"])]}


def filled(frame: str, words: dict[str, str]) -> str:
    text = re.sub(r" (?=(n't|'s|'re|'m|'ve|'ll|'d)\b)", "", frame.format_map(words))
    return text[0].upper() + text[1:]
