"""The cues that a repair aims at: where each fires, and what it claims in this corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs.split import Split
from corpus_stats.cues import discovery, surface
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.shard import Shard
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.stats import groups, raking
from corpus_stats.workspace.tables import Tables, paths
from corpus_stats.workspace.views import Views

#: Each cue of a split, strongest first, and whether it goes with the answer there or in some part.
_CUES = """
    WITH verdicts AS (
        SELECT cue, verdict IN ('valid', 'reversed') AS valid, bits AS strength FROM cue_claims
        WHERE $here AND subset = 'all' AND $classes
        UNION ALL
        SELECT cue, verdict = 'valid', abs(productivity - chance) * sqrt(n_applicable)
        FROM option_cues WHERE $here
        UNION ALL
        SELECT cue, verdict = 'valid', NULL FROM part_cues WHERE $here
    )
    SELECT cue, compares_sides, target_label, coalesce(bool_or(valid), false) AS valid
    FROM (FROM cues WHERE $here AND available) LEFT JOIN verdicts USING (cue)
    GROUP BY ALL ORDER BY round(max(strength), 9) DESC NULLS LAST, cue"""
_HITS = "SELECT pair FROM cue_hits WHERE $here AND cue = $cue"


@dataclass(frozen=True)
class Target:
    cue: str
    #: By split, the pairs on which it fires.
    hits: dict[str, np.ndarray]
    #: The position of the label that it speaks of, and whether it makes that likelier.
    label: int
    favours: bool
    valid: bool

    def fired(self, split: Split) -> np.ndarray:
        return np.isin(split.pair, self.hits[split.name])

    def outcomes(self, split: Split) -> tuple[np.ndarray, np.ndarray]:
        """Whether it applies to each unit, and whether the unit then has its label."""
        if split.rows.correct is None:
            return self.fired(split), split.rows.labels == self.label
        return raking.singled_out(self.fired(split), split.rows)[:2]


def cues_of(views: Views) -> pl.DataFrame:
    return views.frame(_CUES, classes=kinds.of(views).one_pair)


def _unlisted(name: str, kind: kinds.Kind) -> Cue | None:
    """Any n-gram or surface mark will do, whether or not the run made it a cue."""
    side, colon, ngram = name.partition(":")
    sides = ["hypothesis", *["premise", "hypothesis_new"] * bool(kind.sides.premise)]
    if colon and ngram.strip() and (side in sides or side == kind.sides.hypothesis):
        side = side if side in sides else "hypothesis"
        return discovery.ngram_cue(side, " ".join(ngram.lower().split()), "", kind.sides)
    if name in surface.names(bool(kind.sides.premise), not kind.one_pair):
        return surface.surface_cue(name, kind.sides)
    return None


def _hits(views: Views, name: str, listed: bool) -> np.ndarray:
    if listed:
        return views.frame(_HITS, cue=name)["pair"].to_numpy()
    if (cue := _unlisted(name, kind := kinds.of(views))) is None:
        raise CorpusStatsError(
            f"There is no cue {name!r} here. {option('against')} takes hypothesis, cues, both, a "
            f"word such as {kind.word_cues}{name.rpartition(':')[2] or 'outside'}, or one of "
            f"{listing(cues_of(views)['cue'], 40)}."
        )
    shards = Tables(views.workspace, views.manifest.files).shards(views.split, "owners")
    return pl.concat(cue.hits(Shard(paths(own), "")) for own in shards)["pair"].to_numpy()


def _departures(fired: np.ndarray, split: Split) -> dict[int, groups.Mean]:
    """For each label, how far its share with the cue is from its share of all."""
    rows, group = split.rows, split.rows.groups[split.rows.firsts]
    if rows.correct is not None:
        applies, held, chance = raking.singled_out(fired, rows)
        excess = {rows.correct: held - chance}
    else:
        applies, seen = fired, np.unique(rows.labels[fired]).tolist()
        excess = {n: (rows.labels == n) - np.mean(rows.labels == n) for n in seen}
    if not applies.any():
        return {}
    return {label: groups.mean(own[applies], group[applies]) for label, own in excess.items()}


def targets(views: Views, splits: dict[str, Split], names: Sequence[str]) -> list[Target]:
    """Those of these cues that apply to some example of the split of `views`."""
    known, split, found = cues_of(views).rows_by_key("cue", named=True), splits[views.split], []
    for name in names:
        hits = {own: _hits(views.on(own), name, name in known) for own in splits}
        fired = np.isin(split.pair, hits[split.name])
        if not (departures := _departures(fired, split)):
            continue
        label = max(departures, key=lambda n: departures[n].value)
        if name in known:
            (row,) = known[name]
            stated = views.labels.index(row["target_label"]) if row["target_label"] else label
            label, valid = (stated if split.rows.correct is None else label), row["valid"]
        else:
            valid = (
                fired.sum() >= FEW_PAIRS and departures[label].p_value * len(departures) <= ALPHA
            )
        favours = label in departures and departures[label].value > 0
        found.append(Target(name, hits, label, favours, bool(valid)))
    return found
