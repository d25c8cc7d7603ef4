"""How models and judges do on items, and which cues draw them. A family is one finding."""

from collections.abc import Sequence
from statistics import mean, stdev

from corpus_stats.analyses.models.findings import with_drops
from corpus_stats.analyses.options.findings import distinct, the_option
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import Row, count, joined, right
from corpus_stats.schema import ALPHA
from corpus_stats.stats.significance import mcnemar_exact
from corpus_stats.workspace.views import Views

_MOST_NAMED = 3
_SCORES = """
    FROM model_item_scores JOIN models USING (corpus, split, model)
    WHERE corpus = $corpus AND origin <> 'baseline' ORDER BY split, model"""
_PULLS = """
    SELECT p.*, c.origin FROM model_option_cues AS p JOIN cues AS c USING (corpus, split, cue)
    WHERE $here AND model = $model AND pull IS NOT NULL
    ORDER BY significant DESC, pull > 0 DESC, p_adjusted, cue"""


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
    return with_drops(views, found)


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
    badges = [_badge(drawn)] * bool(drawn)
    if (flips := score["n_flips"]) is not None:
        first = score["n_first_twice"]
        parts.append(
            f"That is the mean of both orders. Its verdict flips with the order in "
            f"{count(flips, 'item')} ({score['flip_rate'] or 0:.1%}), and in {first:,} of them it "
            "picks the option shown first both times."
        )
        for place, n in {"first": first, "last": score["n_last_twice"]}.items():
            both = first + score["n_last_twice"]
            if 2 * n > both and mcnemar_exact(n, both - n) <= ALPHA:
                badges.append(f"favours the {place} shown")
    parts += [_pull(row) for row in drawn[:1]]
    badge = "; ".join(badges) or ("no clear pattern" if pulls else "too few items")
    cue, model = drawn[0]["cue"] if drawn else None, score["model"]
    return Finding(badge, subject, " ".join(parts), bool(badges), "model", views.split, cue, model)


def _pull(row: Row) -> str:
    return (
        f"It gets {row['accuracy_right']:.1%} of {row['n_right']:,} right where "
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
    return Finding(badge, subject, sentence, bool(by_cue), "family", views.split)
