"""Which cue is to blame for a model's errors, once the other cues are accounted for."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.labelled import LabelledSplit, labelled_splits
from corpus_stats.stats.reliance import Blame, critical, detectable
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.code import hash_of_code
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import Result, read, write
from corpus_stats.workspace.views import opened

_SCHEMA: dict[str, pl.DataType | type[pl.DataType]] = {
    "cue": pl.String,
    "stands": pl.Boolean,
    "twins": pl.List(pl.String),
    "detectable": pl.Float64,
    "n_unanimous": pl.Int64,
    "k_unanimous": pl.Int64,
    "stands_unanimous": pl.Boolean,
}
#: A finding that is already made need only hold at this level on the unanimous pairs.
_CONFIRMED = critical(0.05)


def _count(truths: np.ndarray) -> int:
    return int(np.count_nonzero(truths))


@stage(version=1)
def state_claims(out: Path, result: Result, code: str) -> Facts:
    """Each cue's claim as the `cues` view settles it: cue, label and direction."""
    with opened(out.parents[1], {result.manifest.name: result.manifest}, hand_on=True) as views:
        sql = "SELECT DISTINCT cue, target_label, direction FROM cues ORDER BY cue"
        return {"claims": views.frame(sql).drop_nulls().rows()}


@stage(version=3)
def blame_cues(
    out: Path,
    predictions: list[File],
    split: LabelledSplit,
    claims: list[tuple[str, str, str]],
    reliance: File,
    votes: list[File],
) -> None:
    rows = split.load()
    said, names = split.answers(predictions, rows)
    rows, said = rows.only(said >= 0), said[said >= 0]
    agreed = read(votes).filter("unanimous").collect()["pair"].to_list() if votes else []
    unanimous = np.isin(rows.pair, agreed)
    tests = read(reliance).select("cue", "p_value", "p_adjusted").drop_nulls().collect()
    suspects = set(tests.filter(pl.col("p_adjusted") <= ALPHA)["cue"])
    threshold, marginal = (critical(ALPHA / max(len(n), 1)) for n in (rows.cues, tests))

    by_claim = defaultdict(list)
    for name, label, direction in claims:
        if name in rows.cues:
            by_claim[names.index(label), direction == "to"].append(rows.cues.index(name))

    def judged(target: int, towards: bool, cues: list[int]) -> Iterator[tuple[object, ...]]:
        # Where the claim is false of the gold label, the error is an answer of which it is true.
        able = (rows.label == target) != towards
        if not able.any():
            return
        erred = ((said[able] == target) == towards) & (said[able] != len(names) - 1)
        arrays = (rows.fired.compress(able, 1), erred, rows.label[able], rows.group[able])
        blame, agree = Blame(*arrays), unanimous[able]
        own = [cue for cue in cues if rows.cues[cue] in suspects]
        culprits = blame.culprits(own, threshold) if own else {}
        agreeing = (part.compress(agree, -1) for part in arrays)
        strict = Blame(*agreeing) if culprits and agree.any() else None
        for cue in cues:
            has, effect = arrays[0][cue], blame.design_effect(cue)
            rate = _count(erred & ~has) / max(_count(~has), 1)
            least = detectable(_count(has) / effect, _count(~has) / effect, rate, marginal)
            n, k = _count(has & agree), _count(has & agree & erred)
            enough = cue in culprits and min(n, _count(~has & agree)) >= FEW_PAIRS
            confirmed = strict.z(cue, []) > _CONFIRMED if strict and enough else None
            twins = [rows.cues[twin] for twin in culprits.get(cue, ())]
            by_votes = (n, k, confirmed) if votes else (None, None, None)
            yield rows.cues[cue], cue in culprits, twins, least, *by_votes

    found = [row for claim, cues in by_claim.items() for row in judged(*claim, cues)]
    write(pl.DataFrame(found, schema=_SCHEMA, orient="row"), out, "shortcut_tests")


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("shortcut_tests")
    models = [m for m in audit.models_in_order() if tables.files("reliance_tests", m.split, m.name)]
    if not models or not audit.labelled:
        return
    needed = [
        e for e in tables.entries if e.table in ("cues", "counts", "labels", "subsets", "splits")
    ]
    bare = audit.manifest().model_copy(update={"inputs": [], "files": needed, "models": []})
    (stated,) = audit.run("Stating the claims", [state_claims(Result(bare), hash_of_code())])
    splits = labelled_splits(audit, {model.split: None for model in models})
    jobs = {
        (model.split, model.name): blame_cues(
            tables.files("predictions", model.split, model.name),
            splits[model.split],
            stated.facts["claims"],
            tables.files("reliance_tests", model.split, model.name)[0],
            tables.files("votes", model.split),
        )
        for model in models
    }
    audit.store_by_model("Testing the models", jobs)
