"""How many examples are repeated or broken, with the first few by name."""

from dataclasses import replace

from corpus_stats import kinds
from corpus_stats.report.finding import Count, Finding, listing
from corpus_stats.report.wording import Row, capital, count, in_split, joined
from corpus_stats.workspace.views import Views

#: What an example has, for each kind but the duplicates. Those that only options can have are last.
BROKEN = {
    "empty_text": "an empty text",
    "garbled_text": "garbled text or a control character",
    "repeated_option": "a repeated option",
    "padding": "padding in place of an option",
    "one_option": "only one option",
    "no_key": "no right answer",
    "several_keys": "several right options",
}
_CONFLICT = "conflicting_duplicate"
_MOST_OVERLAPS, _MUCH = 3, 0.01
#: An example goes by its id or else its position: in its part, if that is one run of the split.
IDS = """
        SELECT corpus, split, example, part, pair, coalesce(pair_id,
            CASE WHEN together THEN part || '#' || (example - start) ELSE '#' || example END) AS id
        FROM (FROM stored.examples {}) JOIN stored.pairs USING (corpus, split, pair)
        LEFT JOIN stored.parts USING (corpus, split, example)
        LEFT JOIN (
            SELECT corpus, split, part, min(example) AS start,
                max(example) - min(example) < count(*) AS together
            FROM stored.parts GROUP BY corpus, split, part
        ) USING (corpus, split, part)
        WHERE corpus = $corpus"""
_CONCERNED = "WHERE example IN (SELECT unnest([example, other_example]) FROM defects)"
NAMED = f"""
    WITH named AS MATERIALIZED ({IDS.format(_CONCERNED)}
    )
    SELECT d.*, own.id, own.part, own.pair, other.id AS other_id, other.part AS other_part
    FROM defects AS d
    JOIN named AS own USING (corpus, split, example)
    LEFT JOIN named AS other
        ON (other.corpus, other.split, other.example) = (d.corpus, d.split, d.other_example)"""
_COUNTS = f"""
    SELECT split, kind, count(*) AS k, min_by(id, example) AS id,
        min_by(other_id, example) AS other_id, count(*) FILTER (part <> other_part) AS across
    FROM ({NAMED}) GROUP BY ALL"""
_REORDERED = """
    WITH copies AS (FROM defects WHERE $here AND kind = 'duplicate'),
    texts AS (
        SELECT example, list(hypothesis ORDER BY pair) AS options
        FROM (FROM stored.groups WHERE $here) JOIN stored.pairs USING (corpus, split, pair)
        WHERE example IN (SELECT unnest([example, other_example]) FROM copies)
        GROUP BY example
    )
    SELECT count(DISTINCT options) - 1
    FROM (SELECT DISTINCT example, other_example AS first FROM copies
        UNION SELECT other_example, other_example FROM copies) JOIN texts USING (example)
    GROUP BY first"""
_OVERLAPS = """
    FROM part_overlaps WHERE corpus = $corpus AND share >= $much AND k > 1
    QUALIFY row_number() OVER (
        PARTITION BY split, least(part, other_part), greatest(part, other_part)
        ORDER BY share DESC, part) = 1
    ORDER BY share DESC, split, part, other_part"""
#: By kind of defect.
Counts = dict[str, Row]


def counted(views: Views) -> dict[str, Counts]:
    """By split, for those that have any defect."""
    found: dict[str, Counts] = {}
    for row in views.rows(_COUNTS):
        found.setdefault(row["split"], {})[row["kind"]] = row
    return dict(sorted(found.items()))


def findings(views: Views) -> list[Finding]:
    by_split, found = counted(views), []
    for wanted, finding in ((["duplicate"], _duplicates), (list(BROKEN), _broken)):
        sizes = {
            split: n
            for split, own in by_split.items()
            if (n := sum(own[kind]["k"] for kind in wanted if kind in own))
        }
        if sizes:
            worst = max(sizes, key=lambda split: sizes[split] / views.on(split).info.examples)
            others = [f"{n:,} in {split}" for split, n in sizes.items() if split != worst]
            elsewhere = f" There are more elsewhere: {joined(others, 5)}." if others else ""
            said, more = (
                finding(views.on(worst), by_split[worst]),
                sum(sizes.values()) - sizes[worst],
            )
            strong = sizes[worst] >= _MUCH * views.on(worst).info.examples
            found.append(
                replace(
                    said,
                    sentence=said.sentence + elsewhere,
                    brief=said.brief + f", and {more:,} elsewhere" * bool(more),
                    strong=strong,
                    split=worst,
                    lead=capital(said.subject),
                    faults=(said.subject,),
                )
            )
    found += _conflicts(views, by_split)
    overlaps = views.rows(_OVERLAPS, much=_MUCH)
    return [_overlap(views.on(row["split"]), row) for row in overlaps[:_MOST_OVERLAPS]] + found


def _all(views: Views) -> str:
    return count(views.info.examples, in_split(views) + kinds.of(views).example)


def _lists(counts: Counts, *kinds: str) -> tuple[Count, ...]:
    return tuple(listing(counts[kind]["k"], defect=kind) for kind in kinds if kind in counts)


def _conflicts(views: Views, by_split: dict[str, Counts]) -> list[Finding]:
    """The finding on duplicates tells of these too, but they are a fault of the labels."""
    sizes = {s: own[_CONFLICT]["k"] for s, own in by_split.items() if _CONFLICT in own}
    if not sizes:
        return []
    kind, split = kinds.of(views), max(sizes, key=sizes.__getitem__)
    subject = f"copies with another {kind.answer}"
    brief = f"{sizes[split]:,} of {_all(views.on(split))}"
    return [
        Finding(
            "worth a look",
            subject,
            f"{brief}.",
            kind="labels",
            split=split,
            folded=True,
            lead=capital(subject),
            brief=brief,
            faults=(subject,),
            counts=_lists(by_split[split], _CONFLICT),
        )
    ]


def _duplicates(views: Views, counts: Counts) -> Finding:
    kind, copies = kinds.of(views), counts["duplicate"]
    k, answer = copies["k"], kind.answer
    sentence = (
        f"{k:,} of {_all(views)} ({k / views.info.examples:.1%}) repeat{'s' * (k == 1)} an earlier "
        f"{kind.example}, as "
        f"{copies['id']} repeats {copies['other_id']}."
    )
    if not kind.one_pair and (moved := int(views.frame(_REORDERED).to_series().sum())):
        sentence += (
            f" Of those, {k - moved:,} {'is' if k - moved == 1 else 'are'} word for word, and "
            f"{moved:,} {'has' if moved == 1 else 'have'} the options in another order."
        )
    if copies["across"]:
        sentence += f" For {copies['across']:,}, the first copy is in another part."
    if conflicts := counts.get(_CONFLICT):
        sentence += (
            f" The {answer} differs in {conflicts['k']:,}, as between {conflicts['other_id']} and "
            f"{conflicts['id']}."
        )
    return Finding(
        "has duplicates",
        f"repeated {kind.example}s",
        sentence,
        kind="defects",
        brief=f"{k:,} of {views.info.examples:,}" + f" in {views.split}" * bool(in_split(views)),
        counts=_lists(counts, "duplicate", _CONFLICT),
    )


def _broken(views: Views, counts: Counts) -> Finding:
    said = [
        f"{own['k']:,} {'has' if own['k'] == 1 else 'have'} {what} "
        f"({'such as ' * (own['k'] > 1)}{own['id']})"
        for kind, what in BROKEN.items()
        if (own := counts.get(kind))
    ]
    named = sorted(filter(counts.get, BROKEN), key=lambda kind: -counts[kind]["k"])
    briefs = [f"{counts[kind]['k']:,} with {BROKEN[kind].partition(' or ')[0]}" for kind in named]
    return Finding(
        "has defects",
        f"broken {kinds.of(views).example}s",
        f"Of {_all(views)}, {joined(said)}.",
        kind="defects",
        brief=joined(briefs) + f" in {views.split}" * bool(in_split(views)),
        counts=_lists(counts, *named),
    )


def _overlap(views: Views, row: Row) -> Finding:
    among = count(row["n"], in_split(views) + kinds.of(views).example)
    sentence = f"Of its {among}, {row['k']:,} ({row['share']:.1%}) are in {row['other_part']} too."
    return Finding(
        "overlaps",
        f"the part {row['part']}",
        sentence,
        True,
        "defects",
        row["split"],
        lead=f"The part {row['part']}",
        brief=f"{row['share']:.1%} is in {row['other_part']} too",
        faults=("parts that overlap",),
        counts=(listing(row["n"], part=row["part"]),),
    )
