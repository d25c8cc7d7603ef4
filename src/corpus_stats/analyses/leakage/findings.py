"""How much of each evaluation split another split has too."""

from dataclasses import replace

from corpus_stats import kinds
from corpus_stats.report.finding import Finding, listing
from corpus_stats.report.wording import capital, count, joined
from corpus_stats.schema import named_for_training
from corpus_stats.workspace.once import once
from corpus_stats.workspace.views import Views

#: Every split that leaks much has a finding, and this many of those that leak a little.
_MOST_SLIGHT = 2
_KINDS = {
    "same_pair": "in {}",
    "swapped": "in {} with the sides swapped",
    "near_duplicate": "nearly in {}",
}
_GOLD = "SELECT split, example, gold FROM stored.examples WHERE corpus = $corpus"
#: A copy may have its options in another order, so an item's answer is its right texts.
_RIGHT_TEXTS = r"""
    SELECT split, example,
        list_sort(list(regexp_replace(lower(hypothesis), '[\s.!?。]', '', 'g'))) AS gold
    FROM (SELECT corpus, split, example, pair + unnest(keys) AS pair FROM stored.examples)
    JOIN stored.pairs USING (corpus, split, pair)
    WHERE corpus = $corpus GROUP BY split, example"""
_CONFLICTS = """
    WITH answers AS ({})
    SELECT l.split, count(DISTINCT l.example) FROM stored.leakage AS l
    JOIN answers AS own USING (split, example)
    JOIN answers AS other ON (other.split, other.example) = (l.other_split, l.other_example)
    WHERE corpus = $corpus AND l.split IN $splits AND kind = 'same_pair'
        AND own.gold <> other.gold
    GROUP BY l.split"""
#: By kind of leak.
Counts = dict[str, int]


@once
def _counts(views: Views) -> dict[str, dict[str | None, Counts]]:
    """By split, and then by the other split, which is None for any."""
    counts: dict[str, dict[str | None, Counts]] = {}
    for row in views.rows("FROM internal.leak_shares WHERE corpus = $corpus"):
        by_other = counts.setdefault(row["split"], {})
        by_other.setdefault(row["other_split"], {})[row["kind"]] = row["k"]
    return counts


@once
def _conflicts(views: Views) -> dict[str, int]:
    """By split, how many examples have an exact copy elsewhere with another answer."""
    copied = [split for split, own in _counts(views).items() if "same_pair" in own[None]]
    sql = _CONFLICTS.format(_GOLD if kinds.of(views).one_pair else _RIGHT_TEXTS)
    return dict(views.frame(sql, splits=copied).iter_rows()) if copied else {}


def findings(views: Views) -> list[Finding]:
    counts, conflicts, kind = _counts(views), _conflicts(views), kinds.of(views)
    sizes = {split.name: split.examples for split in views.manifest.splits}

    def worst(split: str) -> tuple[bool, float, float, str]:
        whole, part = (-n / sizes[split] for n in _sizes(counts[split][None]))
        return split != "test", whole, part, split

    found = [
        _finding(kind, split, sizes[split], counts[split], conflicts.get(split, 0))
        for split in sorted(counts, key=worst)
    ]
    # The largest split has whatever the others have of it, which need not be said twice.
    smaller = [finding for finding in found if finding.split != views.manifest.training_split]
    strong = [f for f in smaller if f.strong] or [f for f in found if f.strong]
    slight = [finding for finding in smaller if not finding.strong]
    if more := len(slight[_MOST_SLIGHT:]):
        last = slight[_MOST_SLIGHT - 1]
        others = f"in {count(more, 'more split')}"
        said = f"{last.sentence} There are slight leaks {others}."
        slight[_MOST_SLIGHT - 1 :] = [replace(last, sentence=said, faults=(*last.faults, others))]
    return (strong + slight or found[:1]) + _of_labels(kind, conflicts)


def _of_labels(of: kinds.Kind, conflicts: dict[str, int]) -> list[Finding]:
    """A copy with another answer is a fault of the labels too."""
    if not conflicts:
        return []
    subject = f"copies in another split with another {of.answer}"
    split = max(sorted(conflicts), key=conflicts.__getitem__)
    more = sum(conflicts.values()) - conflicts[split]
    brief = count(conflicts[split], f"{split} {of.example}")
    brief += f", and {more:,} elsewhere" * bool(more)
    finding = Finding("worth a look", subject, f"{brief}.", False, "labels", split)
    return [replace(finding, folded=True, lead=capital(subject), brief=brief, faults=(subject,))]


def in_all(views: Views) -> list[str]:
    """A sentence on all the evaluation splits together."""
    if not (counts := _counts(views)):
        return []
    of, splits = kinds.of(views), views.manifest.splits
    whole, shared = map(sum, zip(*(_sizes(own[None]) for own in counts.values()), strict=True))
    n = sum(split.examples for split in splits if not named_for_training(split.name))
    parts = [f"{whole:,} {'has' if whole == 1 else 'have'} a copy or a near copy in another split"]
    parts += [f"{shared:,} share{'s' * (shared == 1)} a {of.shared_part} with another"] * bool(
        shared
    )
    said = f"Of the {count(n, f'evaluation {of.example}')}, {joined(parts)}."
    return [said + _differing(of, sum(_conflicts(views).values()))]


def _differing(of: kinds.Kind, n: int) -> str:
    return f" For {n:,}, the exact copy has another {of.answer}." * bool(n)


def _sizes(counts: Counts) -> tuple[int, int]:
    return counts.get("whole", 0), counts.get("part", 0)


def _finding(
    of: kinds.Kind, split: str, n: int, by_other: dict[str | None, Counts], conflicts: int
) -> Finding:
    other = max(sorted(filter(None, by_other)), key=lambda name: _sizes(by_other[name]))
    counts, (whole, shared) = by_other[other], _sizes(by_other[None])
    parts = [
        f"{counts[kind]:,} {'is' if counts[kind] == 1 else 'are'} {where.format(other)}"
        for kind, where in _KINDS.items()
        if kind in counts
    ]
    if k := counts.get("part", 0):
        verb = "shares" if k == 1 else "share"
        parts.append(f"{k:,} ({k / n:.1%}) {verb} a {of.shared_part} with {other}")
    sentence = f"Of its {count(n, of.example)}, {joined(parts)}."
    if whole > counts.get("whole", 0):
        sentence += f" In all, {whole:,} ({whole / n:.1%}) are in some other split, or nearly so."
    if shared > k:
        sentence += f" In all, {shared:,} ({shared / n:.1%}) share a {of.shared_part} with another."
    sentence += _differing(of, conflicts)
    strong = whole >= 0.01 * n or shared >= 0.25 * n
    badge = "leaks" if strong else "leaks a little"
    lists = [
        listing(counts[kind], leak=kind, other=other)
        for kind in (*_KINDS, "part")
        if kind in counts
    ]
    main = [listing(whole, leak="whole"), listing(shared, leak="part")]
    said = [
        f"{count(whole, of.example)} {'is' if whole == 1 else 'are'} in another split too, or "
        "nearly"
    ] * bool(whole)
    said += [f"{shared / n:.1%} share a {of.shared_part}" + " with another" * (not whole)] * bool(
        shared
    )
    return Finding(
        badge,
        f"the split {split}",
        sentence,
        strong,
        "leakage",
        split,
        value=other,
        lead=f"The split {split}",
        brief=", and ".join(said),
        faults=(f"in {split}",),
        counts=(*main, *lists),
    )
