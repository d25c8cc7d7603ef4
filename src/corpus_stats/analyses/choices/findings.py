"""How models and judges do on items, and which cues draw them. A family is one finding."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import mean, stdev

from corpus_stats.analyses.models.findings import FOLLOWS, together, with_drops
from corpus_stats.analyses.options.findings import distinct, the_option
from corpus_stats.report.finding import ENOUGH_TO_CLEAR, Effect, Finding, listing
from corpus_stats.report.wording import Row, capital, count, joined, right
from corpus_stats.schema import ALPHA
from corpus_stats.stats.significance import mcnemar_exact
from corpus_stats.workspace.views import Views

_MOST_NAMED = 3
_SCORES = """
    FROM model_item_scores JOIN models USING (corpus, split, model)
    WHERE corpus = $corpus AND origin <> 'baseline' ORDER BY split, model"""
_HABITS = """
    SELECT model, if(pull > 0, 'drawn to', 'avoiding') AS way, cue FROM model_option_cues
    WHERE $here AND significant
    UNION ALL
    SELECT model, 'favouring the', if(n_first_twice > n_last_twice, 'first', 'last') || ' shown'
    FROM model_item_scores WHERE $here AND abs(n_first_twice - n_last_twice) - 1
        > z_among(1) * sqrt(n_first_twice + n_last_twice)"""
_PULLS = """
    SELECT p.*, c.origin FROM model_option_cues AS p JOIN cues AS c USING (corpus, split, cue)
    WHERE $here AND model = $model AND pull IS NOT NULL
    ORDER BY significant DESC, round(abs(pull) * (n_right + n_wrong), 6) DESC, pull DESC, cue"""


def findings(views: Views) -> list[Finding]:
    sets: dict[tuple[str, str, bool], list[Row]] = {}
    for row in views.rows(_SCORES):
        key = row["split"], row["family"] or row["model"], bool(row["family"])
        sets.setdefault(key, []).append(row)
    found = []
    for (split, name, is_family), rows in sets.items():
        subject = name + f" on {split}" * (len(views.manifest.splits) > 1)
        here = views.on(split)
        if not rows[0]["n"]:
            found.append(Finding("nothing to judge it by", subject, "", kind="model", split=split))
        else:
            found.append(
                _family(here, subject, rows) if is_family else _model(here, subject, rows[0])
            )
    return together(views, with_drops(views, found), _HABITS)


def _drawn_by(pulls: Sequence[Row]) -> list[Row]:
    return distinct([row for row in pulls if row["significant"]])


def _badge(drawn: Sequence[Row]) -> str:
    ways = {"drawn to": 1, "avoids": -1}
    cues = {way: [r["cue"] for r in drawn if sign * r["pull"] > 0] for way, sign in ways.items()}
    return "; ".join(f"{way} {joined(own, _MOST_NAMED)}" for way, own in cues.items() if own)


def _model(views: Views, subject: str, score: Row) -> Finding:
    parts = [
        f"{right(score['n_correct'])} of {count(score['n'], 'item')} right "
        f"({score['accuracy']:.1%}), against {score['chance']:.1%} by chance."
    ]
    if score["coverage"] < 1:
        parts.append(f"It answered {min(score['coverage'], 0.999):.1%} of the items.")
    info = next(
        m for m in views.manifest.models if (m.name, m.split) == (score["model"], views.split)
    )
    parts += [f"It gave {count(info.unparsed, 'unparsed answer')}."] * bool(info.unparsed)
    pulls = views.rows(_PULLS, model=score["model"])
    drawn = _drawn_by(pulls)
    badges, model = [_badge(drawn)] * bool(drawn), score["model"]
    finding = Finding("", subject, "", False, "model", views.split, model=model, lead=subject)
    cleared = bool(pulls) and score["n"] >= ENOUGH_TO_CLEAR
    finding = replace(finding, brief=f"{score['accuracy']:.1%} right", cleared=cleared)
    counts = [
        listing(None, model=model, result="wrong"),
        listing(score["n"], model=model, rows="labelled"),
    ]
    if score["n_flips"] is None and score["n_correct"] == int(score["n_correct"]):
        counts.append(listing(int(score["n_correct"]), model=model, result="right"))
    parsed = "Of its parsed answers, " * bool(info.unparsed)
    if drawn:
        finding = _pulled(finding, drawn[0], score["n"])
        finding = replace(finding, brief=parsed.lower() + finding.brief)
    if (flips := score["n_flips"]) is not None:
        first = score["n_first_twice"]
        parts.append(
            f"That is the mean of both orders. Its verdict flips with the order in "
            f"{count(flips, 'item')} ({score['flip_rate'] or 0:.1%}), and in {first:,} of them it "
            "picks the option shown first both times."
        )
        flipped = listing(flips, model=model, result="flips")
        counts = [flipped, listing(first, model=model, result="first"), *counts]
        for place, n in {"first": first, "last": score["n_last_twice"]}.items():
            both = first + score["n_last_twice"]
            if 2 * n > both and mcnemar_exact(n, both - n) <= ALPHA:
                badges.append(f"favours the {place} shown")
                finding = replace(
                    finding,
                    brief=f"{score['accuracy']:.1%} right, but the order flips "
                    f"{count(flips, 'verdict')}, "
                    f"{n:,} of them to the {place} shown",
                    faults=("a bias by order", *finding.faults),
                    effect=Effect(n / both, 0.5, both / score["n"]),
                    counts=(flipped, *finding.counts),
                )
    parts += [capital(parsed + _pull(row)) for row in drawn[:1]]
    badge = "; ".join(badges) or ("no clear pattern" if pulls else "too few items")
    lists = tuple(dict.fromkeys((*finding.counts, *counts)))
    return replace(
        finding, badge=badge, sentence=" ".join(parts), strong=bool(badges), counts=lists
    )


def _pulled(finding: Finding, row: Row, n: int) -> Finding:
    """Were the model not drawn, it would be as accurate where the cue's option is wrong."""
    keys = {"cue": row["cue"], "model": row["model"]}
    there, elsewhere = row["accuracy_right"], row["accuracy_wrong"]
    return replace(
        finding,
        cue=row["cue"],
        brief=f"{there:.1%} right where {the_option(row['cue'], row['origin'])} is right, "
        f"against {elsewhere:.1%} of {row['n_wrong']:,} where it is wrong",
        faults=(FOLLOWS,),
        effect=Effect(there, elsewhere, min(row["n_right"], row["n_wrong"]) / n),
        counts=(
            listing(row["n_wrong"], **keys, claim="wrong", result="parsed"),
            listing(row["n_right"], **keys, claim="right", result="parsed"),
        ),
    )


def _pull(row: Row) -> str:
    return (
        f"it gets {row['accuracy_right']:.1%} of {row['n_right']:,} right where "
        f"{the_option(row['cue'], row['origin'])} is right, and {row['accuracy_wrong']:.1%} of "
        f"{row['n_wrong']:,} where that is wrong. It picks that option in "
        f"{row['n_picked'] / (row['n_right'] + row['n_wrong']):.1%} of these items."
    )


def _family(views: Views, subject: str, scores: Sequence[Row]) -> Finding:
    accuracies, n = [row["accuracy"] for row in scores if row["n"]], len(scores)
    spread = f", with a standard deviation of {stdev(accuracies):.1%}" if accuracies[1:] else ""
    sentence = (
        f"Mean accuracy over {count(n, 'seed')} is {mean(accuracies):.1%}{spread}, against "
        f"{scores[0]['chance']:.1%} by chance."
    )
    by_cue: dict[str, list[Row]] = {}
    for score in scores:
        for row in _drawn_by(views.rows(_PULLS, model=score["model"])):
            by_cue.setdefault(row["cue"], []).append(row)
    if by_cue:
        seeds = [f"{cue} in {len(rows)} of {n}" for cue, rows in by_cue.items()]
        sentence += f" The pull is clear for {joined(seeds, _MOST_NAMED)}."
    badge = _badge([rows[0] for rows in by_cue.values()]) or "no clear pattern"
    return Finding(
        badge,
        subject,
        sentence,
        bool(by_cue),
        "family",
        views.split,
        faults=(FOLLOWS,) * bool(by_cue),
        cleared=min(row["n"] for row in scores) >= ENOUGH_TO_CLEAR,
        brief=badge if by_cue else f"mean accuracy {mean(accuracies):.1%}",
    )
