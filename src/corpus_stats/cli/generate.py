"""`generate`: write one of the paper's suites of minimal pairs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corpus_stats.cli.options import Workspace

Vocabulary = Annotated[
    str | None,
    Option(
        metavar="CORPUS",
        help="Draw nouns and adjectives from this corpus's training split, and hold out only "
        "words that it lacks. A file, a folder, or a name in the workspace.",
    ),
]
Parser = Annotated[
    str | None,
    Option(metavar="NAME", help="The spaCy pipeline for --vocabulary. Default: en_core_web_sm"),
]


def command(
    suite: Annotated[
        str,
        Argument(
            metavar="SUITE", help="comparisons, zero-shot, type-violation or biased-exposure."
        ),
    ],
    output: Annotated[
        Path | None,
        Option(metavar="FILE", help="Its suffix sets the format. Default: SUITE.jsonl"),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same pairs.")] = 0,
    forms: Annotated[
        str,
        Option(
            metavar="paper|table-1",
            help="With paper, premises take the authors' four forms, and the comparisons suite has "
            "long noun phrases. With table-1, every premise compares with 'more'.",
        ),
    ] = "paper",
    vocabulary: Vocabulary = None,
    parser: Parser = None,
    workspace: Workspace = None,
) -> None:
    """Write minimal pairs that no bag of words can solve.

    Example: corpus-stats generate comparisons --output comparisons.jsonl
    """
    from corpus_stats.errors import CorpusStatsError
    from corpus_stats.experiments.suites.generate import generate
    from corpus_stats.experiments.suites.vocabulary import coverage, drawn_from
    from corpus_stats.formats.writing import write_table
    from corpus_stats.messages import log
    from corpus_stats.pipeline.model_pairs import read_corpus, training_text
    from corpus_stats.pipeline.outputs import guarded
    from corpus_stats.settings.folders import workspace_folder

    if parser and not vocabulary:
        raise CorpusStatsError("--parser goes with --vocabulary. Give both or neither.")
    output, words = output or Path(f"{suite}.jsonl"), None
    folder = workspace_folder(workspace)
    with guarded(output, folder, [vocabulary]):
        if vocabulary:
            words = drawn_from(training_text(read_corpus([vocabulary], folder)), parser)
        pairs = generate(suite, seed, words, forms)
        write_table(pairs, output)
    print(f"Wrote {len(pairs):,} pairs to {output}")
    for (split,), part in pairs.group_by("split", maintain_order=True):
        line = f"  {split}: {len(part):,} pairs"
        if words:
            line += "; the corpus has {:,} of their {:,} words".format(*coverage(part, words.seen))
        print(line)
    if suite == "zero-shot" and not words:
        log.info("To check the held-out words against your training data, give --vocabulary.")
