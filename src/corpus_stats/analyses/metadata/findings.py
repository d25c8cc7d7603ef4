"""The metadata value that gives the label away most, and how far annotators agree."""

from dataclasses import replace

from corpus_stats import kinds
from corpus_stats.report.finding import Effect, Finding, listing
from corpus_stats.report.wording import Row, count, of_split
from corpus_stats.workspace.views import Views

_STRONGEST = """
    SELECT *, count(DISTINCT (field, value)) OVER (PARTITION BY split) - 1 AS others
    FROM metadata_stats
    WHERE corpus = $corpus AND significant AND n >= few_pairs() AND (
        p_label_given_value >= 1.1 * base_rate OR 1.1 * (1 - p_label_given_value) <= 1 - base_rate)
    QUALIFY row_number() OVER (
        PARTITION BY field ORDER BY split <> $split, z DESC, split, value, label) = 1
    ORDER BY split <> $split, z DESC, field"""
_VOTES = """
    SELECT split, count(*) AS n, count(*) FILTER (unanimous) AS k,
        avg(agreement ORDER BY pair) AS agreement
    FROM stored.votes WHERE corpus = $corpus AND unanimous IS NOT NULL
    GROUP BY split ORDER BY n DESC, split LIMIT 1"""


def findings(views: Views) -> list[Finding]:
    noun = kinds.of(views).example
    # The strongest column speaks for the rest, but must not hide that an annotator is one.
    rows = enumerate(views.rows(_STRONGEST))
    values = [replace(_value(views, row), folded=n > 0) for n, row in rows]
    return values + [_votes(row, noun) for row in views.rows(_VOTES)]


def _value(views: Views, row: Row) -> Finding:
    noun, rate = kinds.of(views).example, row["p_label_given_value"]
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
        lead=f"Where {row['field']} is “{row['value']}”"
        + f", in {row['split']}" * (row["split"] != views.split),
        brief=f"{rate:.1%} {row['label']}, against {row['base_rate']:.1%} overall",
        faults=(f"a skew by {row['field']}",),
        effect=Effect(rate, row["base_rate"], row["n"] / views.on(row["split"]).info.labelled),
        counts=(listing(row["n"], field=row["field"], value=row["value"], rows="labelled"),),
    )


def _votes(row: Row, noun: str) -> Finding:
    sentence = (
        f"Of {count(row['n'], of_split(row['split']) + noun)} with several votes, "
        f"{row['k'] / row['n']:.1%} are unanimous. Two annotators agree {row['agreement']:.1%} "
        "of the time."
    )
    return Finding(
        "agreement",
        "the annotators",
        sentence,
        False,
        "votes",
        row["split"],
        lead="Annotators' agreement",
        brief=f"{row['agreement']:.1%}",
    )
