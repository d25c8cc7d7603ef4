"""Which cues each probed model uses."""

from collections.abc import Sequence

from corpus_stats import kinds
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row
from corpus_stats.schema import ALPHA
from corpus_stats.workspace.views import Views

_EFFECTS = "FROM probe_effects WHERE $here AND model = $model ORDER BY effect DESC NULLS LAST, edit"
_CHECKS = {"shuffled_words": "Shuffling the words", "other_premise": "Another pair's premise"}


def probed(views: Views) -> list[tuple[str, str]]:
    """The split and the model of each probe."""
    files = views.manifest.files
    return sorted((entry.split, str(entry.model)) for entry in files if entry.table == "probes")


def effects(views: Views) -> list[tuple[str, str, Sequence[Row]]]:
    """Those, each with its rows of probe_effects, strongest first."""
    return [(s, model, views.on(s).rows(_EFFECTS, model=model)) for s, model in probed(views)]


def findings(views: Views) -> list[Finding]:
    return [_finding(kinds.of(views).example, *probe) for probe in effects(views)]


def _finding(noun: str, split: str, model: str, rows: Sequence[Row]) -> Finding:
    tested = [row for row in rows if row["cue"] and row["uses"] is not None]
    used = [row for row in tested if row["uses"]]
    unused = [row for row in tested if not row["uses"]]
    cues = list(dict.fromkeys(row["cue"] for row in used))
    sentences = []
    if used:
        badge = f"uses {wording.joined(cues, 3)}"
        sentences.append(_strongest(noun, used[0]))
    elif tested:
        badge = "not under this edit" if len(tested) == 1 else "not under these edits"
    else:
        badge = "no cue tested"
    if unused:
        sentences.append(_null(noun, unused, "other edit" if used else "edit"))
    if back := [r["edit"] for r in reversed(unused) if r["p_adjusted"] <= ALPHA]:
        sentences.append(f"It moves the opposite way under {wording.joined(back, 3)}.")
    if few := [row["edit"] for row in rows if row["uses"] is None]:
        edits = wording.joined(few, 3)
        sentences.append(f"Too few independent {noun}s could be edited for {edits}.")
    sentences += [
        f"{_CHECKS[row['edit']]} changes {row['effect']:.0%} of its answers."
        for row in rows
        if not row["cue"] and row["uses"] is not None
    ]
    text = " ".join(sentences) or "The cues have changed since this probe. Probe it again."
    subject, cue = f"{model} on edited {split} {noun}s", cues[0] if cues else None
    return Finding(badge, subject, text, bool(used), "probe", split, cue, model)


def _strongest(noun: str, row: Row) -> str:
    twins = f" That edit also changes {wording.joined(row['twins'])}." if row["twins"] else ""
    return (
        f"Under the edit {row['edit']} it says {row['target_label']} for {row['n_with_cue']:,} of "
        f"{row['n']:,} {noun}s, and under the placebo for {row['n_with_placebo']:,}.{twins}"
    )


def _null(noun: str, rows: Sequence[Row], edit: str) -> str:
    said = f"No effect in the cue's direction shows under {wording.count(len(rows), edit)}"
    sizes = [row["detectable"] for row in rows]
    if None in sizes:
        return f"{said}, though some have too few independent {noun}s to show any."
    low, high = (f"{100 * size:.0f}" for size in (min(sizes), max(sizes)))
    size = low if low == high else f"{low} to {high}"
    return f"{said}. An effect of {size} points would probably have been detected."
