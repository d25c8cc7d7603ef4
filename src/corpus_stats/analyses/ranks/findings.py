"""Who is ahead, who is tied, and how fine a difference the corpus can show."""

from math import comb
from statistics import median

from corpus_stats import kinds
from corpus_stats.analyses.ranks.stage import LEVEL, SUBSETS
from corpus_stats.report.finding import Finding, listing
from corpus_stats.report.wording import Row, capital, count, joined
from corpus_stats.stats.reliance import critical
from corpus_stats.workspace.views import Views

_MOST_NAMED = 4
_RANKS = "FROM model_ranks WHERE $here ORDER BY rank, model"
_LEADS = "SELECT subset, first, second FROM stored.model_leads WHERE $here ORDER BY ALL"
_DIFFERENCES = """
    SELECT model, other, difference, n, p_value, sqrt(only_model + only_other) / n AS error
    FROM model_comparisons
    WHERE $here AND measure = 'accuracy' AND model IN $models AND other IN $models"""
_UNANIMOUS = """
    SELECT count(*) FILTER (worst = 1), count(*) FILTER (best = 0), count(*) FROM (
        SELECT min(credit) AS worst, max(credit) AS best FROM answers
        WHERE $here AND model IN $models GROUP BY example HAVING count(credit) = len($models))"""
_DROPPED = """
    SELECT count(DISTINCT example) FROM answers ANTI JOIN ({}) USING (example)
    WHERE $here AND model IN $models AND credit IS NOT NULL"""
#: The votes of one or two models against a key are only their errors.
_DOUBTED = """
    SELECT count(*) FILTER (score >= 0.5), count(*) FILTER (score = 1),
        if(min(n_voices) = max(n_voices), min(judged_by), 'the votes of the models that answered')
    FROM stored.model_votes WHERE $here AND n_voices >= 3"""
_WITHOUT = {"no_shortcut": "that a shortcut gives away", "no_suspect": "whose key is outvoted"}


def findings(views: Views) -> list[Finding]:
    found = []
    for split in (info.name for info in views.manifest.splits):
        where = f" on {split}" * bool(views.manifest.splits[1:])
        if views.manifest.entries("model_ranks", split):
            found += _ranks(views.on(split), where)
        if views.manifest.entries("model_votes", split):
            found += _doubted(views.on(split), where)
    return found


def _ranks(views: Views, where: str) -> list[Finding]:
    ranks = views.rows(_RANKS)
    if len(rows := [row for row in ranks if row["subset"] == "all"]) < 2:
        return []
    subsets = [name for name in SUBSETS if any(row["subset"] == name for row in ranks)]
    noun, models = kinds.of(views).example, [row["model"] for row in rows]
    leads = {subset: set[tuple[str, str]]() for subset in ("all", *subsets)}
    for subset, first, second in views.frame(_LEADS).iter_rows():
        leads[subset].add((first, second))

    def scored(row: Row) -> str:
        partial = views.partial().get(row["model"])
        return f"{row['model']} ({row['accuracy']:.1%}{f', with {partial}' if partial else ''})"

    tests = views.frame(_DIFFERENCES, models=models)
    right, wrong, n = views.frame(_UNANIMOUS, models=models).row(0)
    alike, n_pairs = all(row["n"] == n for row in rows), comb(len(rows), 2)
    first, *others = rows
    top, tested = first["model"], len(tests) // 2  # Each two have a row in either order.
    beside_top = {test["other"]: test for test in tests.filter(model=top).to_dicts()}

    def rival(row: Row) -> str:
        """Accuracies on different examples would not bear out what is said of the two."""
        if alike or not (test := beside_top.get(row["model"])):
            return scored(row)
        side = "higher" if test["difference"] < 0 else "lower"
        gap = f"{100 * abs(test['difference']):.1f} points {side}"
        return f"{row['model']} ({gap} on the {count(test['n'], noun)} that they share)"

    apart, better, worse, tied = (list[str]() for _ in range(4))
    for row in others:
        if (top, row["model"]) in leads["all"]:
            worse.append(rival(row))
        elif (row["model"], top) in leads["all"]:
            better.append(rival(row))
        else:
            (tied if row["model"] in beside_top else apart).append(rival(row))
    if len(worse) == len(others):
        rest = "the rest, led by " * bool(others[1:])
        said = [f"{scored(first)} is clearly ahead of {rest}{worse[0]}."]
    elif alike:
        rivals = joined(tied, _MOST_NAMED)
        said = [f"{scored(first)} scores highest, but is not clearly ahead of {rivals}."]
    else:
        stands = {
            "is clearly ahead of": worse,
            "is clearly behind": better,
            "does not clearly differ from": tied,
            f"shares no {noun} with": apart,
        }
        each = (f"{verb} {joined(own, _MOST_NAMED)}" for verb, own in stands.items() if own)
        said = [f"{scored(first)} {'; it '.join(each)}."]
    if others[1:]:
        said += [f"{scored(rows[-1])} is last."] * alike
        differ, untested = len(leads["all"]), n_pairs - tested
        said.append(
            f"Of the {n_pairs:,} pairs of models, {differ:,} clearly differ{'s' * (differ == 1)}"
            + f", and {untested:,} cannot be compared" * bool(untested)
            + "."
        )
    if error := _typical_error(tests["difference", "p_value", "error"].rows()):
        least = 100 * critical(LEVEL / n_pairs) * error
        said.append(f"It takes about {least:.1f} points to tell two of them apart.")
    if tested and not alike:
        said.append(f"They answered different {noun}s, so each two are tested on those they share.")
    every = "all" if others[1:] else "both"
    if right or wrong:
        said.append(f"Of {count(n, noun)}, {every} get {right:,} right and {wrong:,} wrong.")
    for subset in subsets if tested else ():
        if dropped := views.frame(_DROPPED.format(SUBSETS[subset]), models=models).item():
            changed = _changed(leads["all"], leads[subset])
            said.append(f"Without the {count(dropped, noun)} {_WITHOUT[subset]}, {changed}.")
    badge = "no clear leader" if apart or better else "tied at the top" if tied else "one is ahead"
    subject = f"the ranks of {len(rows)} models{where}"
    beside = {"behind": better, "tied with": tied, "not comparable with": apart}
    brief = scored(first) + "".join(
        f", {words} {count(len(own), 'other')}" for words, own in beside.items() if own
    )
    lead = f"First of {len(rows)}{where}"
    if not tested:
        lead, brief = f"{len(rows)} models{where}", f"no two answered the same {noun}"
    return [
        Finding(
            badge, subject, " ".join(said), kind="ranks", split=views.split, lead=lead, brief=brief
        )
    ]


def _typical_error(tests: list[tuple[float, float, float]]) -> float:
    """The median standard error of a difference. Its p-value shows what groups add to that."""
    errors = [max(plain, abs(d) / critical(p) if 1e-12 < p < 0.5 else 0) for d, p, plain in tests]
    return median(errors or [0])


def _changed(before: set[tuple[str, str]], after: set[tuple[str, str]]) -> str:
    turned = [f"{a} moves ahead of {b}" for a, b in sorted(after) if (b, a) in before]
    lost, won = (
        len(one - other) - len(turned) for one, other in ((before, after), (after, before))
    )
    said = [joined(turned, 2) if turned else "no clear lead is reversed"]
    said += [f"{lost:,} {'is' if lost == 1 else 'are'} no longer clear"] * bool(lost)
    said += [f"{won:,} more {'becomes' if won == 1 else 'become'} clear"] * bool(won)
    return joined(said) if before or after else "there is still no clear lead"


def _doubted(views: Views, where: str) -> list[Finding]:
    kind, (outvoted, by_all, judged_by) = kinds.of(views), views.frame(_DOUBTED).row(0)
    if not outvoted:
        return []
    key = "label" if kinds.Trait.CLASSES in kind.traits else "key"
    all_of_them = f", and in {by_all:,} it gets them all" * bool(by_all)
    sentence = (
        f"In {count(outvoted, kind.example)}, another answer leads the {key} by half or more of "
        f"{judged_by}{all_of_them}. Some are only hard, but a wrong {key} "
        "is likeliest among them."
    )
    return [
        Finding(
            "worth a look",
            f"outvoted {key}s{where}",
            sentence,
            kind="labels",
            split=views.split,
            lead=f"{capital(key)}s that the models outvote{where}",
            brief=f"{outvoted:,}",
            faults=(f"outvoted {key}s",),
            counts=(listing(outvoted, rows="outvoted"),),
        )
    ]
