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
    #: The other cues that differ between the two.
    changed: frozenset[str] = frozenset()


#: For each edited pair, the cues that fire with the cue and under the placebo.
Firing = Callable[[list[Edited]], list[tuple[set[str], set[str]]]]


@dataclass
class Sample:
    """One edit's pairs."""

    edit: Edit
    cue: str
    #: The pairs that it has yet to try.
    sources: Iterator[Source]
    #: The cues that are words or marks. One that comes with this cue's sentence is a form of it.
    worded: frozenset[str] = frozenset()
    kept: list[Edited] = field(default_factory=list)
    unavoidable: set[str] | None = None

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
            (edited, with_cue - {self.cue}, placebo)
            for edited, (with_cue, placebo) in zip(drawn, fired, strict=True)
            if self.cue in with_cue - placebo
        ]
        if self.unavoidable is None and valid:
            self.unavoidable = _unavoidable([(own, other) for _, own, other in valid], self.worded)
        self.kept += [
            edited._replace(changed=frozenset(own ^ other))
            for edited, own, other in valid
            if own ^ other <= (self.unavoidable or set())
        ]

    @property
    def twins(self) -> list[str]:
        """The other cues that differ between the arms, and so cannot be told from this one."""
        return sorted({cue for edited in self.kept for cue in edited.changed})


def _unavoidable(fired: list[tuple[set[str], set[str]]], worded: frozenset[str]) -> set[str]:
    """The cues that an edit changes wherever it can. To avoid them would leave only odd pairs."""
    gained = Counter(cue for own, other in fired for cue in own - other)
    lost = Counter(cue for own, other in fired for cue in other - own)
    had = Counter(cue for _, other in fired for cue in other)
    found = {
        cue for cue, n in gained.items() if cue in worded or 4 * n > 3 * (len(fired) - had[cue])
    }
    return found | {cue for cue, n in (gained + lost).items() if 4 * n > 3 * len(fired)}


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
