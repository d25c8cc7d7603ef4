"""Edit a sample of pairs, and keep those on which the cues' own code finds what was meant."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import NamedTuple

from corpus_stats.cues.edits.edit import Edit, Texts, applied
from corpus_stats.cues.edits.rewrites import Rewrite

#: An edit gives up after this many rounds, each of which tries a little more than the limit.
ROUNDS = 8


class Source(NamedTuple):
    pair: int
    group: int
    label: str
    texts: Texts
    metadata: str | None


class Edited(NamedTuple):
    source: Source
    cue: Texts
    placebo: Texts
    variant: str = ""


#: For each edited pair, the cues that fire with the cue and under the placebo.
Firing = Callable[[list[Edited]], list[tuple[set[str], set[str]]]]


@dataclass
class Sample:
    """One edit's pairs."""

    edit: Edit
    cue: str
    #: The pairs that it has yet to try.
    sources: Iterator[Source]
    #: The cues that are words or phrases. One that comes with this cue's sentence is a form of it.
    worded: frozenset[str] = frozenset()
    kept: list[Edited] = field(default_factory=list)
    #: The other cues that it changes, and so cannot tell from its own.
    twins: set[str] | None = None

    def drawn(self, size: int, seed: int) -> list[Edited]:
        found = []
        for source in islice(self.sources, size):
            if arms := self.edit.draw(source.texts, _random(seed, self.edit.name, source)):
                cue, placebo = (applied(source.texts, gain) for gain in (arms.cue, arms.placebo))
                found.append(Edited(source, cue, placebo, arms.variant))
        return found

    def keep(self, drawn: list[Edited], fired: Sequence[tuple[set[str], set[str]]]) -> None:
        """Keep the pairs whose arms differ in the cue and its twins, and in no other cue."""
        valid = [
            (edited, (with_cue ^ placebo) - {self.cue}, (with_cue - placebo) & self.worded)
            for edited, (with_cue, placebo) in zip(drawn, fired, strict=True)
            if self.cue in with_cue - placebo
        ]
        if self.twins is None and valid:
            changed = Counter(cue for _, others, _ in valid for cue in others)
            self.twins = {cue for cue, n in changed.items() if n * 4 > len(valid) * 3}
            self.twins |= {cue for _, _, forms in valid for cue in forms} - {self.cue}
        self.kept += [edited for edited, others, _ in valid if others <= (self.twins or set())]


def _random(seed: int, name: str, source: Source) -> Random:
    """A stream for each edit and pair, so that no edit depends on which others are made."""
    return Random(f"{seed} {name} {source.pair}")


def fill(samples: list[Sample], limit: int, seed: int, firing: Firing) -> None:
    """Give each sample up to `limit` pairs. A round checks all the edits at once, for speed."""
    for _ in range(ROUNDS):
        short = [sample for sample in samples if len(sample.kept) < limit]
        drawn = [sample.drawn(round_size(limit), seed) for sample in short]
        fired = iter(firing([edited for own in drawn for edited in own]))
        for sample, own in zip(short, drawn, strict=True):
            sample.keep(own, list(islice(fired, len(own))))
            del sample.kept[limit:]


def round_size(limit: int) -> int:
    return limit + limit // 4 + 20


def rewritten(rewrite: Rewrite, sources: list[Source], limit: int, seed: int) -> list[Edited]:
    """The first pairs that it changes."""
    premises = [source.texts.premise for source in sources]
    changed = (
        Edited(source, *arms)
        for source in sources
        if (arms := rewrite.change(source.texts, premises, _random(seed, rewrite.name, source)))
    )
    return list(islice((edited for edited in changed if edited.cue != edited.placebo), limit))
