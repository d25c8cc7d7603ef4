"""The words that give a single text's label away, and how far words alone get a model."""

from corpus_stats.analyses.cues.selection import claims
from corpus_stats.analyses.hypothesis.findings import hypothesis_alone, scores
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import joined
from corpus_stats.workspace.views import Views

_MOST_LABELS = 4


def findings(views: Views) -> list[Finding]:
    by_label: dict[str, list[str]] = {}
    for row in claims(views).filter(origin="discovered", verdict="valid").to_dicts():
        by_label.setdefault(row["target_label"], []).append(f"“{row['cue'].partition(':')[2]}”")
    lists = [f"{label}: {joined(own)}." for label, own in list(by_label.items())[:_MOST_LABELS]]
    advice = "A word that states the label is the task itself; one that does not is a shortcut."
    found = [
        Finding(
            "give labels away",
            "the strongest words",
            " ".join([*lists, advice]),
            True,
            "words",
            faults=("words",),
        )
    ] * bool(lists)
    for row in hypothesis_alone(views):
        sentence = f"A linear model of the words {scores(row, 'text')}"
        found.append(
            Finding("baseline", "words alone", sentence, False, "information", row["split"])
        )
    return found
