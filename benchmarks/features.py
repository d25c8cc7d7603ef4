"""Time every feature, as a command and from Python, on a small and a large corpus of random words.

    python benchmarks/features.py [SMALL LARGE]

A command's time includes its imports. The calls share one process, whose imports are already done.
"""

import contextlib
import io
import logging
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from shapes import corpus, texts
from timing import OURS, timed, warm_up

import corpus_stats
from corpus_stats.formats.writing import write_table

LABELS = pl.Series(["entailment", "neutral", "contradiction"])
READERS = ("jsonl", "json", "csv", "tsv.gz", "parquet", "xlsx")
MODEL = "def answer(premises, hypotheses):\n    return ['neutral' if len(h) % 2 else 'entailment' for h in hypotheses]\n"


def export(name="pairs", **options):
    return "export", [name], options | {"output": "out.jsonl"}


#: Each feature's command, arguments and options. Later ones use what earlier ones made.
FEATURES = {
    **{
        f"`run` on {kind}": ("run", [f"{kind}.jsonl"], {})
        for kind in ("pairs", "texts", "items", "questions")
    },
    **{
        f"`run --quick` on .{suffix}": (
            "run",
            [f"read.{suffix}"],
            {"quick": True, "workspace": suffix},
        )
        for suffix in READERS
    },
    "`predict`, a function": ("predict", ["model:answer", "pairs"], {"output": "answers.csv"}),
    "`join`": ("join", ["pairs", "answers.csv"], {}),
    "`join --wide`, 14 models": ("join", ["items", "wide.csv"], {"wide": True}),
    "`probe`, a function": ("probe", ["pairs"], {"model": "model:answer"}),
    "`export --subset hard`": export(subset="hard"),
    "`export --subset suspect`": export(subset="suspect"),
    "`export --subset balanced`": export(subset="balanced"),
    "`export --weights`": export(weights=True),
    "`export --delete-word`": export(delete_word="w7"),
    "`export --relabel`": export(relabel="verdicts.csv"),
    "`export --drop defects`": export(drop="defects"),
    "`export --shuffle-options`": export("items", shuffle_options=True),
    "`run` on more pairs": ("run", ["more.jsonl"], {}),
    "`compare`": ("compare", ["pairs", "more"], {}),
    "`figures`": ("figures", ["pairs"], {}),
    "`sql`": ("sql", ["FROM cue_claims"], {}),
    "`score`": ("score", ["gold.csv", "scores.txt"], {}),
    "`task review`": ("task review", ["gold.csv"], {"predictions": "scores.txt"}),
    "`run --quick --prefect`": ("run", ["read.jsonl"], {"quick": True, "prefect": True}),
}


def write_inputs(n):
    """The word w7 gives the label away, so that there is something to repair."""
    random, letters = np.random.default_rng(1), pl.Series(list("ABCD"))
    pairs = corpus(2 * n, rows_a_premise=3).drop("split").with_row_index("id")
    leaning = pl.col("hypothesis").str.contains(r"\bw7\b") & (random.random(2 * n) < 0.5)
    label = (
        pl.when(leaning).then(pl.lit(LABELS[2])).otherwise(LABELS[random.integers(3, size=2 * n)])
    )
    pairs, more = pairs.with_columns(label=label).iter_slices(n)
    choices, ratings = texts(random, 4 * n, 5).reshape((n, 4)), random.integers(6, size=n)
    questions = pl.DataFrame({"question": texts(random, n, 22)})
    entailment = pl.Series(random.integers(-1, 2, size=n))
    files = {
        "pairs.jsonl": pairs,
        "more.jsonl": more,
        "texts.jsonl": pairs.select("label", text=pl.format("{} {}", "premise", "hypothesis")),
        "items.jsonl": questions.with_columns(
            choices=choices.arr.to_list(), answer=letters[random.integers(4, size=n)]
        ),
        "questions.jsonl": questions.with_columns(answer=pl.Series(random.integers(10**6, size=n))),
        "wide.csv": pl.DataFrame({f"m{m}": letters[random.integers(4, size=n)] for m in range(14)}),
        "verdicts.csv": pairs.head(50).select(pair_id="id", verdict=pl.lit("neutral")),
        "gold.csv": pairs.select(
            LanguagePair=pl.lit("eng-eng"),
            Reference="premise",
            Translation="hypothesis",
            EntailmentScore=entailment,
            SemanticScore=ratings,
        ),
    }
    for name, frame in (files | {f"read.{suffix}": pairs for suffix in READERS}).items():
        write_table(frame, Path(name))
    guesses = zip(entailment.shuffle(0), ratings, strict=True)
    Path("scores.txt").write_text("".join(f"{one},{other}\n" for one, other in guesses))
    Path("model.py").write_text(MODEL)


def as_command(command, arguments, options):
    flags = [
        word
        for name, value in options.items()
        for word in ["--" + name.replace("_", "-"), value][: 1 if value is True else 2]
    ]
    return timed(*OURS, *command.split(), *arguments, *flags).seconds


def as_call(command, arguments, options):
    began = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        if command in ("join", "probe", "figures"):
            getattr(corpus_stats.open(arguments[0]), command)(*arguments[1:], **options)
        elif command == "sql":
            corpus_stats.open("pairs").sql(*arguments)
        else:
            owner = corpus_stats.task if command.startswith("task") else corpus_stats
            getattr(owner, command.split()[-1])(*arguments, **options)
    return time.perf_counter() - began


def main(sizes):
    logging.disable(logging.WARNING)
    columns = {}
    with tempfile.TemporaryDirectory() as name:
        warm_up(scratch := Path(name))
        corpus_stats.audit(workspace=scratch / "imports", reports=scratch)
        for n in sizes:
            (inputs := scratch / str(n)).mkdir()
            os.chdir(inputs)
            write_inputs(n)
            for title, way in (("Command", as_command), ("Python", as_call)):
                os.chdir(shutil.copytree(inputs, scratch / f"{n}{title}"))
                columns[f"{title}, {n:,}"] = [way(*feature) for feature in FEATURES.values()]
        os.chdir(scratch.parent)
    print(f"| Seconds | {' | '.join(columns)} |\n|---{'|--:' * len(columns)}|")
    for feature, *times in zip(FEATURES, *columns.values(), strict=True):
        print(f"| {feature} | {' | '.join(f'{seconds:.1f}' for seconds in times)} |")


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [500, 30_000])
