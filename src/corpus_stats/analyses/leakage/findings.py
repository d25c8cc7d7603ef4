"""How much of an evaluation split the training split has already."""

from corpus_stats import kinds
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import count, joined
from corpus_stats.workspace.views import Views

_MOST_SPLITS = 2
_KINDS = {
    "same_pair": "in {}",
    "swapped": "in {} with the sides swapped",
    "near_duplicate": "nearly in {}",
}


def findings(views: Views) -> list[Finding]:
    counts: dict[str, dict[str, int]] = {}
    for row in views.rows("FROM internal.leaks_from_training WHERE corpus = $corpus"):
        counts.setdefault(row["split"], {"all": row["n"]})[row["kind"]] = row["k"]

    def worst(split: str) -> tuple[bool, float, float, str]:
        own = counts[split]
        return (
            split != "test",
            -own.get("pair", 0) / own["all"],
            -own.get("sentence", 0) / own["all"],
            split,
        )

    training = str(views.manifest.training_split)
    return [
        _finding(s, counts[s], training, kinds.of(views))
        for s in sorted(counts, key=worst)[:_MOST_SPLITS]
    ]


def _finding(split: str, counts: dict[str, int], training: str, of: kinds.Kind) -> Finding:
    n, whole, shared = counts["all"], counts.get("pair", 0), counts.get("sentence", 0)
    parts = [
        f"{counts[kind]:,} {'is' if counts[kind] == 1 else 'are'} {where.format(training)}"
        for kind, where in _KINDS.items()
        if kind in counts
    ]
    if shared:
        verb = "shares" if shared == 1 else "share"
        parts.append(f"{shared:,} ({shared / n:.1%}) {verb} a {of.shared_part} with {training}")
    strong = whole >= 0.01 * n or shared >= 0.25 * n
    sentence = f"Of its {count(n, of.example)}, {joined(parts)}."
    badge = "leaks" if strong else "leaks a little"
    return Finding(badge, f"the split {split}", sentence, strong, "leakage", split)
