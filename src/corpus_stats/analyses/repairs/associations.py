"""How strongly each cue goes with a label in each version, and which ones a repair has made."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from corpus_stats import kinds
from corpus_stats.analyses.repairs.split import Split
from corpus_stats.analyses.repairs.versions import Version
from corpus_stats.cues.ngrams import hypothesis_ngrams, stable_hashes
from corpus_stats.cues.shard import Shard
from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.stats import ngram_tests
from corpus_stats.stats.linear import HASHED_FEATURES
from corpus_stats.workspace.tables import Tables, paths
from corpus_stats.workspace.views import Views

#: A lift under this is negligible, as in `cue_claims`.
_NEGLIGIBLE = 1.1
_TARGETS = "SELECT cue, target_label AS label FROM cues WHERE $here AND target_label IS NOT NULL"
_ODDS = (
    "SELECT version, cue, label, exp(log_odds_ratio(n, n_cue, n_label, n_both)) AS odds FROM cells"
)


def _by_label(fired: sparse.csr_array, version: Version, weights: np.ndarray) -> sparse.csr_array:
    """The weight in each cell of cues by labels."""
    cells = (np.arange(len(weights)), version.split.rows.labels)
    return sparse.csr_array(fired.T @ sparse.csr_array((weights, cells)))


def _cells(fired: sparse.csr_array, split: Split, version: Version) -> pl.DataFrame:
    """A row for each cue and each label that it occurs with, in weighted counts."""
    weights = version.weights[split.rows.unit]
    totals = np.bincount(version.split.rows.labels, weights)
    both, squares = (_by_label(fired, version, weights**power) for power in (1, 2))
    cue, label = both.nonzero()
    n_cue, all_squares, rate = both.sum(axis=1)[cue], squares.sum(axis=1)[cue], totals / sum(totals)
    own, rate = squares[cue, label] if len(cue) else np.zeros(0), rate[label]
    # Unequal weights are less evidence, and less still where they differ by label.
    spread = own * (1 - rate) ** 2 + (all_squares - own) * rate**2
    uneven = spread / (n_cue * rate * (1 - rate)).clip(1e-12) * (weights.max() > 1)
    return pl.DataFrame(
        {
            "column": cue,
            "position": label,
            "n_cue": n_cue,
            "n_both": both[cue, label] if len(cue) else np.zeros(0),
            "base_rate": rate,
            "design_effect": np.maximum(uneven, all_squares / n_cue),
        }
    ).with_columns(lift=pl.col("n_both") / pl.col("n_cue") / pl.col("base_rate"))


def odds_ratios(views: Views, split: Split, versions: Sequence[Version]) -> pl.DataFrame:
    """cue, label and a column for each version: the odds of the label that the cue speaks of."""
    cues = [*split.named, *split.discovered]
    targets = dict(views.frame(_TARGETS).iter_rows())
    cells = []
    for cue, fired in zip(cues, np.asarray(split.matrix(cues)).T, strict=True):
        for version in versions if targets.get(cue) in views.labels else ():
            weights = version.weights[split.rows.unit]
            labelled = version.split.rows.labels == views.labels.index(targets[cue])
            counts = (weights @ rows for rows in (weights > 0, fired, labelled, fired & labelled))
            cells.append((version.name, cue, targets[cue], *(round(n, 6) for n in counts)))
    if not cells:
        return pl.DataFrame()
    names = ["version", "cue", "label", "n", "n_cue", "n_label", "n_both"]
    odds = views.frame(_ODDS, cells=pl.DataFrame(cells, names, orient="row"))
    return odds.pivot("version", index=["cue", "label"], values="odds")


def new_cues(views: Views, split: Split, versions: Sequence[Version]) -> pl.DataFrame:
    """Cues and hypothesis n-grams that favour a label in the result, and did not before.

    The columns are cue, label, n_cue, lift_before, lift and p_adjusted, strongest first.
    """
    original, result, *_ = versions
    ngrams = sparse.csr_array(split.matrix("hypothesis"))
    hashes = np.flatnonzero(np.bincount(ngrams.indices, minlength=1) >= FEW_PAIRS)
    named = sparse.csr_array(split.matrix("cues"), dtype=np.float32)
    fired = sparse.hstack([named, ngrams[:, hashes].sign()], format="csr")
    before = _cells(fired, split, original).select("column", "position", lift_before="lift")
    after = ngram_tests.tested(_cells(fired, split, result), fired.shape[1] * len(views.labels))
    new = (
        after.filter(pl.col("p_adjusted") <= ALPHA, pl.col("lift") >= _NEGLIGIBLE)
        .join(before, on=["column", "position"], how="left")
        .with_columns(pl.col("lift_before").fill_null(0))
        # A lift that has only just crossed the line is no news.
        .filter(
            pl.col("lift_before") < _NEGLIGIBLE,
            pl.col("lift") >= _NEGLIGIBLE * pl.col("lift_before"),
        )
        .sort("p_value", "column", "position")
    )
    first = len(split.named)
    words = _ngrams_of(views, {int(hashes[c - first]) for c in new["column"] if c >= first})
    names = [split.named[c] if c < first else words[hashes[c - first]] for c in new["column"]]
    labels = pl.Series(views.labels).gather(new["position"])
    new = new.with_columns(cue=pl.Series(names, dtype=pl.String), label=labels)
    return new.select("cue", "label", "n_cue", "lift_before", "lift", "p_adjusted")


def _ngrams_of(views: Views, hashes: set[int]) -> dict[int, str]:
    """A cue's name for each hashed feature: that of the commonest n-gram behind it."""
    if not hashes:
        return {}
    found, side = [], kinds.of(views).word_cues
    for files in Tables(views.workspace, views.manifest.files).shards(views.split):
        shard = Shard(paths(files), "")
        ngrams = hypothesis_ngrams(shard)
        own = ngrams.hashes(stable_hashes(shard.vocabulary["lower_text"])) % HASHED_FEATURES
        frame = ngrams.texts(shard).to_frame().with_columns(hash=own, n=np.bincount(ngrams.ngram))
        found.append(frame.filter(pl.col("hash").is_in(hashes)))
    counted = pl.concat(found).group_by("hash", "ngram").agg(pl.sum("n")).sort("n", "ngram")
    return {key: side + text for key, text, _ in counted.iter_rows()}
