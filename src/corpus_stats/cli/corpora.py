"""The commands that audit a corpus."""

import os
import sys
from pathlib import Path
from typing import Any

from typer import Exit

from corpus_stats import api
from corpus_stats.cli.printing import show_lines, show_report
from corpus_stats.cli.usage import CORPUS, FOLDERS, PAGE, READING, usage


@usage(f"""
    SOURCE        The corpus's files, folder or archive; snli, to download SNLI; or a study file
                  (.toml). Default: the bundled demo.
    --name NAME   The corpus's name. Default: from the source.
    --split NAME  The split's name. Default: from the file.
    --top N|P%...  Also report on this many of the pairs with the highest word overlap. Repeatable.
                  Default: 10000, 1000, 100.
    --quick       Measure only word overlap, antonyms and negation.
    --cues FILE   A TOML file of your own cues.
    --language CODE  The texts' language, such as de or zh. xx splits at spaces and punctuation,
                  and chars by character.{READING}
    --by COLUMN  The column that names each row's part, such as its subject. Default: the files, if
                 a split has four or more; or a column such as subject. none: no parts.
    --group-column COLUMN  Rows with the same value in this column are not treated as independent.
                           Default: rows with the same premise, or items with the same passage.
    --votes-column COLUMN  The column of each annotator's label, as a list.
    --smoothing K          The add-K smoothing of the n-grams' PMI. Default: 100.
    --measure NAME...      Add lexical_distance or syntactic_distance to the pair_features view.
    --parser PIPELINE      The spaCy pipeline for syntactic_distance.
    --encoder NAME         A Hugging Face sentence encoder, whose embeddings join the held-out
                           models that measure bits and rank the labels to review.
    --prefect              Run as a Prefect flow.
    --dask local|ADDRESS   Run as a Prefect flow, on a local Dask cluster or the one at ADDRESS.
    {PAGE}""")
def run(sources: list[str] | None = None, open: bool = False, **options: Any) -> None:
    """Measure a corpus's shortcuts, and write its report.

    Exits with 1 if the corpus crosses a threshold in a study file's [corpus.gate] table.

    Example: corpus-stats run train.csv test.csv --name mine --open
    """
    options.setdefault("prefect", bool(os.environ.get("PREFECT_API_URL")))
    results = api.run(sources, **options)
    for audit in results.audits.values():
        show_lines(audit.summary)
        show_report(audit.report, open)
    if results.comparison:
        show_report(results.comparison, open)
    for text in results.crossed:
        print(f"gate crossed: {text}", file=sys.stderr)
    if results.crossed:
        raise Exit(1)


@usage(f"""
    CORPUS       Two or more corpora, each compared with the first.
    --name NAME  The report's name. Default: A-vs-B.{PAGE}""")
def compare(corpora: list[str], open: bool = False, **options: Any) -> None:
    """Compare the shortcuts of two or more corpora.

    Example: corpus-stats compare mine mine-balanced
    """
    comparison = api.compare(*corpora, **options)
    show_lines(comparison.findings)
    show_report(comparison.report, open)


@usage(f"""{CORPUS}
    --output FILE   Ends in .jsonl, .json, .csv, .tsv, .parquet, .xlsx or the source's own suffix.
                    A folder gets a copy of each source file.
    --subset ROWS   The rows to write: all (the default); counterexamples (where a cue misleads);
                    hard (where the hypothesis-only model fails); balanced (without each label's
                    most predictable rows); unleaked (without rows that leak from the training
                    split); suspect (a sheet of labels to review); a high-overlap subset such as
                    top_1000; or a SQL condition.
    --split NAME    Only this split. Default: all; for a repair, the training split.
    --cue NAME...   With --subset counterexamples, use only this cue. Repeatable.
    --keep SHARE    The share of rows to keep. Default: 0.7 for balanced, and 100 rows of each
                    split for suspect.
    --weights       Add a weight column that offsets the shortcuts.
    --against CUE...  What --weights or --subset balanced is to weaken: a cue, such as negation or
                    hypothesis:outside (repeatable); or hypothesis, cues or both. Default: the
                    hypothesis or the cues, whichever gives more away. Single texts have none.
    --strength X    The power of the weights, from 0 to 1. Default: 1 against one cue, else 0.5.
    --delete-word WORD...  Remove a word that is irrelevant to the task. Repeatable.
    --evaluate-on SPLIT...  Judge a repair on this labelled split, beside every test split.
    --drop duplicates|defects...  Leave out later copies, or all that the defects view lists.
    --shuffle-options  Reorder items' options, so that the keys are spread evenly.
    --uniform MARK...  Remove a surface mark: leading_space, trailing_space, has_double_space,
                    has_unusual_space or ends_full_stop. Repeatable.
    --kind KIND...  A kind of leak for --subset unleaked to drop: same_pair, swapped,
                    near_duplicate, premise or hypothesis. Repeatable. Default: the first three.
    --relabel FILE  Correct labels from a filled-in sheet of --subset suspect.
    --layout NAME   The columns to write: original (the corpus's own, and the default) or aqua (the
                    shared task's). aqua-public leaves out the sources, and aqua-unscored the
                    scores too.{FOLDERS}""")
def export(corpus: str, output: Path, **options: Any) -> None:
    """Write a subset of a corpus, or a fixed or repaired version.

    A fix lists what it changed. A repair weakens a shortcut, and says whether to keep the result.

    Example: corpus-stats export mine --weights --output weighted.jsonl
    """
    done = api.export(corpus, output, **options)
    show_lines(done.summary)
    if done.proof:
        show_report(done.proof)
