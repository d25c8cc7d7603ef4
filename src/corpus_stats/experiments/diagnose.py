"""The diagnosis: any model, or predictions made elsewhere, on each type of Comparisons."""

import glob
from pathlib import Path

import polars as pl

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.experiments.context import Design, ExperimentContext, Run, by_split
from corpus_stats.experiments.paper import BOW, INFERSENT
from corpus_stats.experiments.settings import ExperimentSettings
from corpus_stats.formats.containers import stem
from corpus_stats.messages import log
from corpus_stats.pipeline.model_pairs import split_of
from corpus_stats.predictions.align import Aligned, align
from corpus_stats.schema import TRAIN, in_label_order
from corpus_stats.settings.base import checked
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.reading import Reading

_WHOLE_FILE = "all"
_TYPE = pl.col("metadata").str.json_path_match("$.type")


def diagnose(context: ExperimentContext) -> Design:
    settings = context.settings
    splits = _suite(context)
    outside = _aligned(settings, splits)
    answered = {aligned.split for files in outside.values() for aligned in files}
    chosen = [name for name in splits if name in answered]
    if not chosen:
        chosen = ["test"] if "test" in splits else [name for name in splits if name != _WHOLE_FILE]
    if settings.model and TRAIN in splits and {TRAIN, _WHOLE_FILE} & set(chosen):
        log.warning(
            "The pairs tested include the suite's train split, which --model may have learned. "
            "To test it on held-out pairs, run it apart from --predictions, with --split test."
        )
    pairs = pl.concat(splits[name] for name in chosen or splits).drop_nulls("label")
    # A test set for each type, as in the paper. A suite with no types has one for each split.
    name = pl.concat_str("split", "type", separator=" ", ignore_nulls=True)
    name = pl.coalesce("type", "split") if len(chosen) == 1 else name
    tests = by_split(pairs.with_columns(source="split", split=name))
    ready = [Run(model, _by_test(files, tests)) for model, files in outside.items()]
    given = context.given(in_label_order(pairs["label"].unique()))
    return Design(tests, context.trained(BOW) + context.trained(INFERSENT) + given + ready)


def _suite(context: ExperimentContext) -> dict[str, pl.DataFrame]:
    source, split = context.settings.suite, context.settings.split
    if source is None or context.own_suite is None:
        generated = pl.concat(context.suite("comparisons").values())
        return by_split(split_of(generated, split or "test", "test"))
    pairs, names = context.own_suite.pairs, context.own_suite.label_names
    if split:
        pairs = split_of(pairs, split, split)
    elif context.settings.predictions and pairs["split"].n_unique() > 1 and Path(source).is_file():
        # Someone else's model may have answered every line of the file, in the file's order.
        reading = Reading(split=_WHOLE_FILE, label_names=tuple(names) if names else None)
        whole = read_pairs([source], reading)
        pairs = pl.concat([pairs.filter(pl.col("split") != _WHOLE_FILE), whole])
    return by_split(pairs.with_columns(type=_TYPE))


def _aligned(
    settings: ExperimentSettings, splits: dict[str, pl.DataFrame]
) -> dict[str, list[Aligned]]:
    """Each outside model's files, matched to the pairs of a split."""
    lazy = {name: pairs.lazy() for name, pairs in splits.items()}
    gold = {label for pairs in splits.values() for label in pairs["label"].drop_nulls().unique()}
    labels = in_label_order(gold)
    models: dict[str, list[Aligned]] = {}
    for given in settings.predictions:
        name, paths = _named_files(given)
        for path in paths:
            # Splits of one length can be told apart only by the file's name.
            named = [split for split in splits if path.name.startswith((f"{split}_", f"{split}."))]
            split = max(named, key=len, default=None)
            values = {"name": name, "file": path, "label_names": settings.label_names}
            aligned = _align(path, lazy, labels, checked(ModelSettings, values | {"split": split}))
            log.info("%s: matched to the split %r %s.", path.name, aligned.split, aligned.how)
            for warning in aligned.warnings:
                log.warning("%s: %s", path.name, warning)
            if aligned.split in {earlier.split for earlier in models.setdefault(name, [])}:
                raise CorpusStatsError(
                    f"{name} has two files for the split {aligned.split!r}. Give each model its "
                    f"own name, as in {option('predictions', 'NAME=FILE')}."
                )
            models[name].append(aligned)
    if any(aligned.warnings for files in models.values() for aligned in files):
        log.info(
            "These warnings may be false alarms: on minimal pairs, a model that follows shortcuts "
            "can score as badly as a misread file."
        )
    return models


def _align(
    path: Path, splits: dict[str, pl.LazyFrame], labels: list[str], settings: ModelSettings
) -> Aligned:
    try:
        return align(path, splits, labels, settings)
    except CorpusStatsError as error:
        if not error.flags - {"--split", "--label-names"}:
            raise
        raise CorpusStatsError(
            f"{error}\nSuch options belong to `join`. `run` the suite, and `join` the file to it."
        ) from None


def _named_files(given: str) -> tuple[str, list[Path]]:
    """FILE or NAME=FILE, where FILE may be a pattern."""
    name, _, pattern = given.partition("=")
    if not pattern or Path(given).exists():
        name, pattern = stem(Path(given).name), given
    path = Path(pattern).expanduser()
    paths = [path] if path.exists() else sorted(map(Path, glob.glob(str(path))))  # noqa: PTH207
    if not paths:
        raise CorpusStatsError(f"No file matches {pattern}. Check {option('predictions')}.")
    return name, paths


def _by_test(files: list[Aligned], tests: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    answers = {aligned.split: aligned.frame for aligned in files}
    return {
        name: pairs.select("pair")
        .join(answers[pairs["source"][0]], on="pair", how="left", maintain_order="left")
        .drop("pair", "predicted_score")
        for name, pairs in tests.items()
        if pairs["source"][0] in answers
    }
