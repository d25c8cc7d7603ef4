"""How often each cue and each word singles out one option, and how often that one is right."""

from pathlib import Path

import polars as pl

from corpus_stats.cues import options as option_cues
from corpus_stats.cues.discovery import MOST_CUES
from corpus_stats.cues.shard import Shard
from corpus_stats.kinds.choice.items import options_of
from corpus_stats.schema import ALPHA, FEW_PAIRS, FOLDS
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.options import against_chance
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, paths, read, read_hits, write

_JUDGED_BY = ("right", "chance", "cluster", "shares_cluster", "fold")
#: Items with no answer, or with no right option, judge nothing.
ANSWERED = pl.col("n_right") > 0


def applicable(hits: list[File], options: pl.DataFrame) -> pl.DataFrame:
    """cue and the columns of `options`, where just one option of an answered item has the cue."""
    found = read_hits(hits).with_columns(pl.col("cue").cast(pl.Categorical)).collect()
    rows = options[found["pair"]].with_columns(found["cue"]).filter(ANSWERED)
    return rows.filter(pl.len().over("cue", "item") == 1)


def _tested(rows: pl.DataFrame, n_splits: int = 1) -> pl.DataFrame:
    """Bonferroni's correction counts the cues that apply to enough items to get a verdict."""
    n_tests = (pl.col("n") >= FEW_PAIRS).sum().clip(1) * n_splits
    found = against_chance(rows, "cue").with_columns(pl.col("cue").cast(pl.String))
    return found.with_columns(p_adjusted=(pl.col("p_value") * n_tests).clip(0, 1)).sort("cue")


@stage(version=2)
def find_lone_words(out: Path, files: ShardFiles) -> None:
    write(option_cues.lone_words(Shard(paths(files), "")), out, "words")


@stage(version=2)
def judge_lone_words(
    out: Path, words: list[File], examples: list[File], choose: bool, n_splits: int
) -> Facts:
    """Test every word. With `choose`, name the strongest: in all, and without each fold."""
    found = read(words).select("pair", cue=pl.col("word").cast(pl.Categorical)).collect()
    rows = options_of(read(examples).collect()).select(*_JUDGED_BY, "n_right")[found["pair"]]
    rows = rows.with_columns(found["cue"]).filter(ANSWERED)
    tests = _tested(rows, n_splits)
    write(tests.with_columns(cue=option_cues.WORD + pl.col("cue")), out, "option_counts")

    def strongest(tests: pl.DataFrame) -> list[tuple[str, bool]]:
        excess, chance = pl.col("k") / pl.col("n") - pl.col("chance"), pl.col("chance")
        z = excess.abs() * (pl.col("n") / pl.col("design_effect") / chance / (1 - chance)).sqrt()
        passed = tests.filter(pl.col("p_adjusted") <= ALPHA, pl.col("n") >= FEW_PAIRS)
        return passed.sort(-z, "cue").head(MOST_CUES).select("cue", right=excess > 0).rows()

    by_fold = (_tested(rows.filter(pl.col("fold") != fold)) for fold in range(FOLDS))
    return {"chosen": [strongest(own) for own in (tests, *by_fold)] if choose else []}


@stage(version=2)
def count_option_cues(out: Path, hits: list[File], examples: list[File], n_splits: int) -> None:
    rows = applicable(hits, options_of(read(examples).collect()))
    named = [cue for cue in rows["cue"].unique() if not cue.startswith(option_cues.WORD)]
    write(_tested(rows.filter(pl.col("cue").is_in(named)), n_splits), out, "option_counts")


def add_positions(audit: AuditBuilder) -> None:
    files = [file for split in audit.splits for file in audit.tables.files("examples", split.name)]
    most = read(files).select(pl.max("n_pairs")).collect().item()
    audit.add_cues(map(option_cues.position_cue, range(min(most, option_cues.MOST_POSITIONS))))


def discover(audit: AuditBuilder) -> None:
    """Test each split's words, and turn the training split's strongest into cues."""
    tables = audit.tables
    for split in audit.labelled:
        found = audit.run(f"Finding words in {split}", map(find_lone_words, tables.shards(split)))
        words, choose = [output["words"] for output in found], split == audit.training
        job = judge_lone_words(
            words, tables.files("examples", split), choose, audit.splits_tested_with(split)
        )
        (judged,) = audit.store(f"Testing words in {split}", split, [job])
        if cues := [[option_cues.word_cue(*w) for w in own] for own in judged.facts["chosen"]]:
            audit.cues.append(cues[0])
            audit.cues_without_fold = [*cues[1:], cues[0]]


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    for split in audit.labelled:
        job = count_option_cues(
            tables.files("cue_hits", split),
            tables.files("examples", split),
            audit.splits_tested_with(split),
        )
        audit.store(f"Counting the options of {split}", split, [job])
