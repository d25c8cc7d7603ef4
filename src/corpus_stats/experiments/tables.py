"""The tables of an experiment's page. Each is the result of the SQL that is shown under it."""

from collections.abc import Iterable

from corpus_stats.experiments import paper
from corpus_stats.experiments.suites.generate import APART
from corpus_stats.report.blocks import Grid
from corpus_stats.workspace.database import Connection, query

NONE = "–"
#: A run is a model and a seed. `place` orders the runs as the paper does.
_RUNS = """\
WITH paper (test, model, paper, place) AS (VALUES
{paper}
),
runs AS (
    SELECT
        s.*, p.paper, split AS test, s.model AS run,
        regexp_replace(s.model, ', seed \\d+$', '') AS name,
        regexp_extract(s.model, ', seed (\\d+)$', 1) AS seed,
        [(SELECT min(t.place) FROM paper AS t WHERE t.test = s.split), p.place] AS place
    FROM model_scores AS s
    LEFT JOIN paper AS p
        ON p.test = split AND p.model = regexp_replace(s.model, ', seed \\d+$', '')
    WHERE corpus = '{corpus}'
)"""
_SUMMARY = """
SELECT
    test AS "Test set", name AS "Model",
    100 * avg(accuracy ORDER BY seed) AS "{value}", any_value(paper)::DOUBLE AS "Paper",{spread}
    any_value(n) AS "Pairs"
FROM {rows}
GROUP BY test, name, place
ORDER BY place[1], test, place[2], name"""
_SPREAD = """
    if(count(*) > 1, 100 * min(accuracy), NULL) AS "Lowest",
    if(count(*) > 1, 100 * max(accuracy), NULL) AS "Highest",
    count(*) AS "Seeds","""
_TYING = """,
tying AS (
    SELECT
        test, seed, e.name, e.place, e.n,
        c.accuracy - e.accuracy AS accuracy, c.paper - e.paper AS paper
    FROM runs AS e
    JOIN runs AS c USING (test, seed)
    WHERE c.name LIKE '%control' AND (
        e.name LIKE '%exposed-c1' AND test LIKE '%c2-tstar'
        OR e.name LIKE '%exposed-c2' AND test LIKE '%c1-tstar'
    )
)"""
_EVERY_RUN = """
SELECT
    test AS "Test set", run AS "Model", n_correct AS "Correct", n AS "Pairs",
    accuracy AS "Accuracy", accuracy_low AS "Low", accuracy_high AS "High"
FROM runs
ORDER BY place[1], test, place[2], run"""
_ANSWERS = """\
WITH paper (split, gold, predicted, n) AS (VALUES
{paper}
),
ours AS (SELECT * FROM model_confusion WHERE corpus = '{corpus}'),
cells AS (
    SELECT model, split, gold, predicted FROM ours
    UNION
    SELECT o.model, split, gold, p.predicted FROM ours AS o JOIN paper AS p USING (split, gold)
)
SELECT
    model AS "Model", split AS "Test set", gold AS "Gold label", predicted AS "Answer",
    coalesce(o.n, 0) AS "Pairs",
    ratio(coalesce(o.n, 0), sum(o.n) OVER siblings) AS "Share",
    p.n AS "Pairs in Figure 3",
    ratio(p.n, sum(p.n) OVER siblings) AS "Share in Figure 3"
FROM cells
LEFT JOIN ours AS o USING (model, split, gold, predicted)
LEFT JOIN paper AS p USING (split, gold, predicted)
WINDOW siblings AS (PARTITION BY model, split, gold)
ORDER BY model, split, gold, predicted"""


def corpus_of(experiment: str) -> str:
    """The name of the test sets' corpus in the workspace."""
    return f"experiment-{experiment}-tests"


def headline(
    connection: Connection, experiment: str, tests: list[str], several_seeds: bool
) -> list[Grid]:
    """The tables that are also printed."""

    def summary(title: str, value: str, rows: str, more: str, caption: str) -> Grid:
        spread = _SPREAD if several_seeds else ""
        sql = _runs(experiment, tests) + more
        sql += _SUMMARY.format(value=value, spread=spread, rows=rows)
        caption = f"The mean over seeds, and its range. {caption}" if several_seeds else caption
        return Grid(title, query(connection, sql), caption, sql, missing=NONE)

    accuracy = summary(
        "Accuracy (%), beside the paper's",
        "Accuracy",
        "runs",
        "",
        "The paper's models were trained on all of SNLI, with GloVe vectors and 2,048 units a "
        "direction, and tested on its own suites.",
    )
    if experiment != "biased-exposure":
        return [accuracy]
    caption = (
        "The control's accuracy minus the exposed model's, in the context where the exposed model "
        "did not see the phrases. Above zero, having seen them elsewhere did harm."
    )
    if any(test.startswith(APART) for test in tests):
        caption += (
            f" Where a name begins with {APART}, each group of phrases has words of its own. "
            "Elsewhere the two groups share their words."
        )
    return [accuracy, summary("Context-tying score (points)", "Score", "tying", _TYING, caption)]


def every_run(connection: Connection, experiment: str, tests: list[str]) -> Grid:
    sql = _runs(experiment, tests) + _EVERY_RUN
    return Grid(
        "Every run",
        query(connection, sql),
        "Wilson 95% intervals. They treat twins as independent, and ignore the seed.",
        sql,
        formats=dict.fromkeys(("Accuracy", "Low", "High"), ".2%"),
        folded=True,
    )


def answers(connection: Connection) -> Grid:
    sql = _ANSWERS.format(paper=_values(paper.figure_3()), corpus=corpus_of("diagnose"))
    return Grid(
        "Counts of each answer, beside the paper's Figure 3",
        query(connection, sql),
        "Figure 3 is of the paper's InferSent, with the counts from its authors' notebook. A share "
        "is of the pairs with that gold label.",
        sql,
        formats=dict.fromkeys(("Share", "Share in Figure 3"), ".1%"),
        missing=NONE,
        folded=True,
    )


def _runs(experiment: str, tests: list[str]) -> str:
    rows = paper.figures(experiment)
    used = [row for row in rows if row[0] in tests] or rows[:1]
    numbered = [(*row, place) for place, row in enumerate(used)]
    return _RUNS.format(paper=_values(numbered), corpus=corpus_of(experiment))


def _values(rows: Iterable[tuple[object, ...]]) -> str:
    """For our own constants only: a user's names never become SQL."""
    return ",\n".join(f"    {row!r}" for row in rows)
