"""The cues that a corpus teaches: the strongest five, and then the paper's and the user's."""

from corpus_stats import kinds
from corpus_stats.analyses.cues.selection import claims
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, bits, count, joined
from corpus_stats.workspace.views import Views

_STRONGEST, _MOST_OF_THE_USERS = 5, 3
#: Two cues are one finding if this share of the pairs that have either has both.
_SAME_PAIRS = 0.5
_BADGES = {"valid": "ecologically valid", "reversed": "points the other way"}


def findings(views: Views) -> list[Finding]:
    if not views.info.labelled:
        return []
    kind, ranked = kinds.of(views), claims(views).to_dicts()
    alike = set(
        views.frame(
            "SELECT cue, other FROM stored.cue_overlaps WHERE $here AND share >= $least",
            least=_SAME_PAIRS,
        ).iter_rows()
    )
    sets: list[list[Row]] = []
    for claim in ranked:
        # Twins that come to different verdicts are two findings after all.
        twins = (
            members
            for members in sets
            if (members[0]["cue"], claim["cue"]) in alike and _effect(members[0]) == _effect(claim)
        )
        if (members := next(twins, None)) is None:
            sets.append([claim])
        else:
            members.append(claim)
    asked = [claim["cue"] for claim in ranked if claim["origin"] == "user"][:_MOST_OF_THE_USERS]
    asked += kind.paper_cues
    found = []
    for place, members in enumerate(sets):
        known = [claim for claim in members if claim["cue"] in asked]
        if known or (place < _STRONGEST and members[0]["verdict"] in _BADGES):
            first = (known or members)[0]
            others = [claim["cue"] for claim in members if claim is not first]
            found.append(_verdict(kind, first, others))
    return found


def _effect(claim: Row) -> tuple[object, ...]:
    return claim["verdict"] in _BADGES, claim["target_label"]


def _verdict(kind: kinds.Kind, claim: Row, twins: list[str]) -> Finding:
    cue, outcome = claim["cue"], str(claim["verdict"])
    having = kind.phrase(cue, claim["origin"])
    if outcome == "unavailable":
        sentence = f"It cannot be measured here: {claim['unavailable_because']}."
    elif outcome == "too few pairs":
        n = claim["n_cue"] or 0
        sentence = (
            f"Of {count(claim['n'], kind.row)}, {n:,} {'has' if n == 1 else 'have'} {having}."
        )
    else:
        only = "only " if outcome == "valid" and claim["direction"] == "against" else ""
        sentence = (
            f"Of {count(claim['n_cue'], kind.row)} with {having}, "
            f"{only}{claim['p_label_given_cue']:.1%} are {claim['target_label']}, "
            f"against {claim['base_rate']:.1%} of all ({bits(claim['bits'])})."
        )
        if claim["n_effective"] < claim["n_cue"] / 1.5:
            sentence += (
                " Many share a group, so they count as only "
                f"{claim['n_effective']:,.0f} independent {kind.row}s."
            )
    if twins:
        sentence += f" Nearly the same {kind.row}s have {joined(twins)}."
    badge = {**_BADGES, "too few pairs": f"too few {kind.row}s"}.get(outcome, outcome)
    return Finding(badge, kind.subject(cue), sentence, outcome in _BADGES, cue=cue)
