"""The metadata value that gives the label away most, and how far annotators agree."""

from corpus_stats import kinds
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, count, of_split
from corpus_stats.workspace.views import Views

_STRONGEST = """
    SELECT *, count(DISTINCT (field, value)) OVER (PARTITION BY split) - 1 AS others
    FROM metadata_stats
    WHERE corpus = $corpus AND significant AND n >= few_pairs() AND (
        p_label_given_value >= 1.1 * base_rate OR 1.1 * (1 - p_label_given_value) <= 1 - base_rate)
    ORDER BY split <> $split, z DESC, split, field, value, label LIMIT 1"""
_VOTES = """
    SELECT split, count(*) AS n, count(*) FILTER (unanimous) AS k,
        avg(agreement ORDER BY pair) AS agreement
    FROM stored.votes WHERE corpus = $corpus AND unanimous IS NOT NULL
    GROUP BY split ORDER BY n DESC, split LIMIT 1"""


def findings(views: Views) -> list[Finding]:
    noun = kinds.of(views).example
    values = [_value(row, noun) for row in views.rows(_STRONGEST)]
    return values + [_votes(row, noun) for row in views.rows(_VOTES)]


def _value(row: Row, noun: str) -> Finding:
    sentence = (
        f"Of {count(row['n'], of_split(row['split']) + noun)} whose {row['field']} is "
        f"“{row['value']}”, {row['p_label_given_value']:.1%} are {row['label']}, against "
        f"{row['base_rate']:.1%} of all."
    )
    if row["others"]:
        sentence += f" Other metadata values that favour a label: {row['others']:,}."
    return Finding(
        "gives labels away",
        row["field"],
        sentence,
        True,
        "metadata",
        row["split"],
        value=row["value"],
    )


def _votes(row: Row, noun: str) -> Finding:
    sentence = (
        f"Of {count(row['n'], of_split(row['split']) + noun)} with several votes, "
        f"{row['k'] / row['n']:.1%} are unanimous. Two annotators agree {row['agreement']:.1%} "
        "of the time."
    )
    return Finding("agreement", "the annotators", sentence, False, "votes", row["split"])
