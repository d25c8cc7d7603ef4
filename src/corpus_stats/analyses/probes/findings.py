"""What each probed model uses, and how much a probe that found nothing could have seen."""

from collections.abc import Iterator, Sequence

from corpus_stats import kinds
from corpus_stats.analyses.probes.item_editing import BLIND, REORDERED
from corpus_stats.cues.options import POSITION
from corpus_stats.kinds import Kind
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, count, joined
from corpus_stats.schema import ALPHA, CORRECT
from corpus_stats.workspace.views import Views

_EFFECTS = """
    FROM probe_effects WHERE $here AND model = $model
    ORDER BY greatest(effect, probability_effect) DESC NULLS LAST, edit"""


def probed(views: Views) -> list[tuple[str, str]]:
    """The split and the model of each probe."""
    files = views.manifest.files
    return sorted((entry.split, str(entry.model)) for entry in files if entry.table == "probes")


def findings(views: Views) -> list[Finding]:
    return [
        _finding(kinds.of(views), split, model, views.on(split).rows(_EFFECTS, model=model))
        for split, model in probed(views)
    ]


def _finding(kind: Kind, split: str, model: str, rows: Sequence[Row]) -> Finding:
    noun, measured = kind.example, [row for row in rows if row["uses"] is not None]
    tested = [row for row in measured if row["cue"] or row["edit"].startswith(POSITION)]
    # One place can be favoured only at the cost of the others, so they are no separate results.
    places = [row for row in tested if row["edit"].startswith(POSITION)]
    favoured = [row for row in places if row["uses"]][:1]
    used = [row for row in tested if row["uses"] and (row in favoured or row not in places)]
    unused = [row for row in tested if not row["uses"] and row not in places]
    unsteady = any(row["edit"] == REORDERED and row["uses"] for row in measured)
    if used:
        badge = f"uses {joined([*dict.fromkeys(row['in_words'] for row in used)], 3)}"
    elif unsteady:
        badge = "changes with the order"
    elif any(_could_show(row) for row in unused) or (tested and not unused):
        badge = "not under this edit" if len(tested) == 1 else "not under these edits"
    else:
        badge = "nothing could be shown" if tested else "no cue tested"
    # Each edit of an item asks another question, and the many edits of a pair all ask one.
    told = used[:1] if kind.one_pair else [r for r in tested if r in used or r["edit"] == BLIND]
    sentences = [_result(kind, row) for row in told]
    sentences += _nulls(noun, [row for row in unused if row not in told], bool(used))
    if few := [row["in_words"] for row in rows if row["uses"] is None]:
        sentences.append(f"Too few {noun}s were edited and answered to test {joined(few, 3)}.")
    sentences += [_check(noun, row) for row in measured if row not in tested]
    own = [row for row in rows if not row["edit"].startswith(POSITION)]
    if lost := sum(row["n_unanswered"] or 0 for row in own):
        asked = lost + sum(row["n"] for row in own)
        sentences.append(
            f"{lost:,} of {asked:,} edited {noun}s lacked an answer, and are left out."
        )
    text = " ".join(sentences) or "The cues have changed since this probe. Probe it again."
    subject = f"{model} on edited {wording.of_split(split)}{noun}s"
    return Finding(badge, subject, text, bool(used) or unsteady, "probe", split, model=model)


def _could_show(row: Row) -> bool:
    return (
        row["detectable"] is not None or row["probability_high"] is not None or row["edit"] == BLIND
    )


def _size(share: float) -> str:
    return f"{100 * abs(share):.1f} points"


def _result(kind: Kind, row: Row) -> str:
    n, noun, what = row["n"], kind.example, row["in_words"]
    by_answers = row["p_adjusted"] <= ALPHA and row["effect"] > 0
    if row["edit"] == BLIND:
        above = "above" if by_answers else "not clearly above"
        said = (
            f"Without the question it picks the key in {row['n_with_cue']:,} of {count(n, noun)}, "
            f"which is {above} chance ({wording.points(row['effect'])})"
        )
    elif row["edit"].startswith(POSITION):
        place = f"option {int(row['edit'].removeprefix(POSITION))}"
        how = (
            f"{_size(row['effect'])} above chance" if by_answers else "no more than chance explains"
        )
        said = (
            f"With every option in every place once, it picks {row['target_label'] or place} {how}"
        )
    else:
        target = row["target_label"]
        gives = (
            "is right" if target == CORRECT else f"{'says' if kind.one_pair else 'picks'} {target}"
        )
        other = (
            "with the word deleted" if row["edit"].startswith("delete:") else "under the placebo"
        )
        said = (
            f"With {what} it {gives} for {row['n_with_cue']:,} of {count(n, noun)}, and {other} "
            f"for {row['n_with_placebo']:,}"
        )
    if row["uses"] and not by_answers:
        way = "lower" if row["direction"] == "against" else "higher"
        size = _size(row["probability_effect"])
        said += f", but the probability that it gives that answer is {size} {way}"
    twins = [kind.phrase(cue) for cue in row["twins"] or ()]
    return f"{said}." + (f" That edit also changes {joined(twins, 4)}." if twins else "")


def _check(noun: str, row: Row) -> str:
    counted = f"{row['n_changed']:,} of {count(row['n'], noun)}"
    if row["edit"] == REORDERED:
        return f"Its choice changes with the order of the options in {counted}."
    what = row["in_words"].replace("_", " ")
    return f"{what[0].upper()}{what[1:]} changes its answer in {counted}."


def _nulls(noun: str, rows: Sequence[Row], others: bool) -> Iterator[str]:
    def names(own: Sequence[Row]) -> str:
        return joined([row["in_words"] for row in own], 3)

    if back := [row for row in reversed(rows) if row["reverses"]]:
        yield f"It moves the opposite way with {names(back)}."
    rows = [row for row in rows if not row["reverses"]]
    if seen := [row for row in rows if _could_show(row)]:
        edits = (
            names(seen)
            if len(seen) < 3
            else count(len(seen), "other edit" if others or back else "edit")
        )
        yield f"No effect in the cue's direction shows with {edits}."
        highs = [row["probability_high"] for row in seen]
        if None not in highs:
            most = _size(max(*highs, 0.001))
            yield f"On its probabilities, any such effect is probably under {most}."
        elif None not in (sizes := [row["detectable"] for row in seen]):
            low, high = (f"{100 * size:.0f}" for size in (min(sizes), max(sizes)))
            size = low if low == high else f"{low} to {high}"
            yield f"An effect of {size} points would probably have been detected."
    if blind := [row for row in rows if not _could_show(row)]:
        yield (
            f"No effect could have shown with {names(blind)}: too few {noun}s were left whose "
            "answer could move that way."
        )
