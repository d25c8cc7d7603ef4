"""The cues that a corpus teaches: the strongest five, the paper's and the user's, in any split."""

from dataclasses import replace

from corpus_stats import kinds
from corpus_stats.analyses.cues.nesting import nested
from corpus_stats.analyses.cues.selection import claims
from corpus_stats.report.finding import VALID, Effect, Finding, listing
from corpus_stats.report.wording import Row, bits, capital, count, in_split, joined
from corpus_stats.workspace.views import Views

_STRONGEST, _MOST_OF_THE_USERS = 5, 3
#: Two cues are one if this share of the pairs that have either has both.
SAME_PAIRS = 0.9
_BADGES = {"valid": VALID, "reversed": "points the other way"}
_OF_THE_PAPER = {"antonym": "antonyms", "negation": "negation", "high_overlap": "high overlap"}
_TWINS = "SELECT cue, other FROM stored.cue_overlaps WHERE $here AND share >= $least"
_HITS = """
    SELECT cue, pair, (label = target_label) = (p_label_given_cue > base_rate) AS held,
        if(p_label_given_cue > base_rate, base_rate, 1 - base_rate) AS chance
    FROM cue_hits
    JOIN cue_claims USING (corpus, split, cue)
    JOIN overlap_ranking USING (corpus, split, pair)
    WHERE $here AND subset = 'all' AND cue IN $cues"""
#: What is significant in the other splits: a cue's claim, any label of a cue, or an n-gram.
_ELSEWHERE = """
    SELECT * FROM (
        SELECT corpus, split, cue, label, n_cue, p_label_given_cue, base_rate, z
        FROM internal.cue_rates AS r JOIN internal.cue_tests USING (corpus, split)
        WHERE subset = 'all' AND (z > z_among(n_tests * n_labels) OR (split, cue, label) IN (
            SELECT (split, cue, target_label) FROM cue_claims
            WHERE corpus = $corpus AND subset = 'all' AND verdict = 'valid'))
        UNION ALL
        SELECT corpus, split, cue, label, n_cue, p_label_given_cue, base_rate, z
        FROM discovered_cues WHERE significant AND split <> $split
    )
    WHERE corpus = $corpus AND split <> $split AND n_cue >= few_pairs()
        AND matters(p_label_given_cue, base_rate)
    QUALIFY row_number() OVER (PARTITION BY split ORDER BY abs(z) DESC, cue, label) <= 100
    ORDER BY split, abs(z) DESC, length(cue), cue, label"""
_HERE = """
    SELECT cue, label, p_label_given_cue - base_rate FROM internal.cue_rates
    WHERE $here AND subset = 'all' AND n_cue > 0
    UNION ALL
    SELECT cue, label, p_label_given_cue - base_rate FROM discovered_cues
    WHERE $here AND ngram IN $ngrams"""


def findings(views: Views) -> list[Finding]:
    if not views.info.labelled:
        return []
    found = _of_main_split(views)
    return found + _of_other_splits(views, any(finding.strong for finding in found))


def _of_main_split(views: Views) -> list[Finding]:
    kind, ranked = kinds.of(views), {claim["cue"]: claim for claim in claims(views).to_dicts()}
    asked = [cue for cue in ranked if ranked[cue]["origin"] == "user"][:_MOST_OF_THE_USERS]
    asked += kind.paper_cues
    alike = set(views.frame(_TWINS, least=SAME_PAIRS).iter_rows())
    marks = {cue for cue in ranked if ranked[cue]["origin"] == "surface"}
    twins: dict[str, list[str]] = {}
    marks |= {cue for cue in ranked if not cue[-1].isalnum()}
    # Of cues that are just as strong, one that the reader knows leads, and a word before a mark.
    for cue in sorted(
        ranked, key=lambda cue: (*_strength(ranked[cue]), cue not in asked, cue in marks)
    ):
        same = (
            one
            for one in twins
            if (one, cue) in alike and _effect(ranked[one]) == _effect(ranked[cue])
        )
        if first := next(same, None):
            twins[first].append(cue)
        else:
            twins[cue] = []
    for cue, own in [*twins.items()]:  # The paper's cue is reported with its own figures.
        if cue not in kind.paper_cues and (
            paper := next((c for c in own if c in kind.paper_cues), None)
        ):
            twins = {paper if c == cue else c: own for c, own in twins.items()}
            own[own.index(paper)] = cue
    known = [cue for cue in twins if {cue, *twins[cue]} & {*asked}]
    strong = {cue: _effect(ranked[cue]) for cue in twins if ranked[cue]["verdict"] in _BADGES}
    under = nested(views.frame(_HITS, cues=list(strong)), strong, known) if strong else {}
    # The most bits, which a rare cue can have, and the largest, by which the first screen goes.
    largest = sorted(under, key=lambda cue: -_effect_of(views, ranked[cue]).size)
    shown = {*list(under)[:_STRONGEST], *largest[:_STRONGEST], *known}
    return [_verdict(views, ranked[c], twins[c], under.get(c, [])) for c in twins if c in shown]


def _strength(claim: Row) -> tuple[bool, float]:
    return claim["verdict"] not in _BADGES, -round(claim["bits"] or 0, 9)


def _effect(claim: Row) -> tuple[object, ...]:
    return claim["verdict"] in _BADGES, claim["target_label"], (claim["lift"] or 0) > 1


def _effect_of(views: Views, row: Row) -> Effect:
    return Effect(row["p_label_given_cue"], row["base_rate"], row["n_cue"] / views.info.labelled)


def _rates(views: Views, row: Row, label: str, only: str = "") -> str:
    kind = kinds.of(views)
    return (
        f"Of {count(row['n_cue'], in_split(views) + kind.row)} with "
        f"{kind.phrase(row['cue'], row.get('origin'))}, {only}{row['p_label_given_cue']:.1%} are "
        f"{label}, against {row['base_rate']:.1%} of all"
    )


def _verdict(views: Views, claim: Row, twins: list[str], under: list[str]) -> Finding:
    kind, cue, outcome = kinds.of(views), claim["cue"], str(claim["verdict"])
    if outcome == "unavailable":
        sentence = f"It cannot be measured here: {claim['unavailable_because']}."
    elif outcome == "too few pairs":
        n, having = claim["n_cue"] or 0, kind.phrase(cue, claim["origin"])
        among = count(claim["n"], in_split(views) + kind.row)
        sentence = f"Of {among}, {n:,} {'has' if n == 1 else 'have'} {having}."
    else:
        only = "only " if outcome == "valid" and claim["direction"] == "against" else ""
        sentence = f"{_rates(views, claim, claim['target_label'], only)} ({bits(claim['bits'])})."
        if claim["n_effective"] < claim["n_cue"] / 1.5:
            sentence += (
                " Many share a group, so they count as only "
                f"{claim['n_effective']:,.0f} independent {kind.row}s."
            )
    if twins:
        sentence += f" Nearly the same {kind.row}s have {joined([*map(kind.subject, twins)])}."
    badge = {**_BADGES, "too few pairs": f"too few {kind.row}s"}.get(outcome, outcome)
    sentence += adding_nothing([*map(kind.subject, under)])
    finding = Finding(badge, kind.subject(cue), sentence, outcome in _BADGES, cue=cue)
    if outcome not in ("unavailable", "too few pairs", "no labels"):
        finding = _briefly(views, finding, claim, claim["target_label"])
    if cue in kind.paper_cues:  # They share a line, in which there is room for less.
        lead = _OF_THE_PAPER.get(cue) or kind.phrase(cue, claim["origin"])
        brief = finding.brief.partition(", against")[0] if finding.strong else badge
        brief += f" ({badge})" * (outcome == "reversed")
        return replace(finding, lead=capital(lead), brief=brief, paper=True)
    return finding


def _briefly(views: Views, finding: Finding, row: Row, label: str) -> Finding:
    """With its line for the first screen, and the list behind its count."""
    n, rate, base = row["n_cue"], row["p_label_given_cue"], row["base_rate"]
    lead = capital(kinds.of(views).phrase(row["cue"], row.get("origin")))
    only = "only " * (finding.strong and rate < base)
    return replace(
        finding,
        lead=lead + f", in {finding.split}" * bool(finding.split),
        brief=f"{only}{rate:.1%} {label}, against {base:.1%} overall"
        + f" ({finding.badge})" * (finding.badge != VALID),
        effect=_effect_of(views, row),
        counts=(listing(n, cue=finding.cue, rows="labelled"),) if finding.cue else (),
    )


def adding_nothing(names: list[str]) -> str:
    verb = "add" if names[1:] else "adds"
    return f" Once it is known, {joined(names, 4)} {verb} nothing clear." if names else ""


def _of_other_splits(views: Views, main_has_any: bool) -> list[Finding]:
    """Each split's strongest shortcut that the main split shows at under half the size."""
    if sum(split.labelled > 0 for split in views.manifest.splits) < 2:
        return []
    if not (rows := views.rows(_ELSEWHERE)):
        return []
    ngrams = sorted({row["cue"].partition(":")[2] for row in rows})
    main = {
        (cue, label): size for cue, label, size in views.frame(_HERE, ngrams=ngrams).iter_rows()
    }
    by_split: dict[str, list[Row]] = {}
    for row in rows:
        there = main.get((row["cue"], row["label"]), 0) / (
            row["p_label_given_cue"] - row["base_rate"]
        )
        if there < 0.5 or not main_has_any:
            by_split.setdefault(row["split"], []).append({**row, "reverses": there <= -0.5})
    found, kind = [], kinds.of(views)
    named = set(views.frame("SELECT cue FROM cues WHERE $here")["cue"])
    for split, (first, *_) in by_split.items():
        sentence = f"{_rates(views.on(split), first, first['label'])}."
        subject, cue = f"{kind.subject(first['cue'])} on {split}", first["cue"]
        known = cue if cue in named else None
        finding = Finding(_BADGES["valid"], subject, sentence, True, split=split, cue=known)
        finding = _briefly(views.on(split), finding, first, first["label"])
        if first["reverses"]:
            finding = replace(
                finding,
                sentence=f"{sentence} In {views.split} it points the other way.",
                brief=f"{finding.brief}, the reverse of {views.split}",
            )
        found.append(finding)
    return found
