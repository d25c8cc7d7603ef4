import json
from pathlib import Path

import altair as alt

from corpus_stats.report.blocks import Columns
from corpus_stats.shared_task.leaderboard import leaderboard_page

SWAPPED = [("eng-eng", f"Dog {n} bit the cat.", f"The cat bit dog {n}.", -1, 3) for n in range(20)]
SAME = [("eng-eng", f"Dog {n} ran home.", f"Dog {n} ran home.", 1, 5) for n in range(40)]
OTHER = [("eng-fra", f"Dog {n} ran home.", "Il pleut.", 0, 0) for _ in range(2) for n in range(20)]
ROWS = [*SWAPPED, *SAME, *OTHER]
LABELS, SCORES = ([row[i] for row in ROWS] for i in (3, 4))


def test_ranks_ties_counterexamples_and_declarations(
    cli, task_file, method, predictions_file, tables
):
    method("best", LABELS, SCORES, "- Verses <b>x</b> (proprietary)")
    method("one-slip", [0, *LABELS[1:]], None, "- [SICK](https://example.org/sick)")
    method("overlap", [1] * 60 + [0] * 40, [5] * 60 + [0] * 40)
    cli("task", "scaffold", "task/unfinished")
    loose = predictions_file("flat.txt", None, [2] * 100)
    result = cli("task", "leaderboard", task_file(ROWS), "task", loose)
    assert "unfinished is left out" in result.err
    entailment, semantics, by_language, methods = tables("reports/leaderboard.html")
    assert [(r["Rank"], r["Method"], r["Overlap counterexamples"]) for r in entailment] == [
        ("1=", "best †", "100.0% (20 of 20)"),
        ("1=", "one-slip", "95.0% (19 of 20)"),
        ("3", "overlap", "0.0% (0 of 20)"),
    ]
    assert entailment[2]["Accuracy (95% interval)"].startswith("80.0% (7")
    assert [(row["Rank"], row["Method"]) for row in semantics] == [
        ("1", "best †"),
        ("2", "overlap"),
        ("unranked", "flat"),
    ]
    overlap = [row["Accuracy"][:5] for row in by_language if row["Method"] == "overlap"]
    assert overlap == ["66.7%", "100.0"]
    assert [(row["Auxiliary data"], row["Proprietary data"]) for row in methods] == [
        ("Verses <b>x</b> (proprietary)", "yes"),
        ("SICK (https://example.org/sick)", "no"),
        ("none", "no"),
        ("not declared", "not declared"),
    ]
    assert "<b>x</b>" not in Path("reports/leaderboard.html").read_text(encoding="utf-8")


def test_across_languages_counterexamples_are_unavailable_and_charts_are_valid(task_file, method):
    gold = task_file([("eng-fra", *row[1:]) for row in ROWS])
    page = leaderboard_page(gold, [method("best", LABELS, SCORES)], None)
    blocks = [block for section in page.sections for block in section.blocks]
    assert not any("counterexamples" in column for column in blocks[0].frame.columns)
    assert "counterexamples are unavailable" in blocks[1].text
    charts = [block.items[0].chart for block in blocks if isinstance(block, Columns)]
    specs = [json.dumps(chart.to_dict()) for chart in charts]
    assert [alt.LayerChart.from_json(spec).width for spec in specs] == ["container"] * 2


def test_the_page_cannot_leave_the_reports_folder(cli, task_file, method):
    arguments = task_file(ROWS), method("best", LABELS)
    assert (
        "cannot name a file" in cli("task", "leaderboard", *arguments, "--name", "../x", code=2).err
    )
