"""Which cues each model follows. A family of models is one finding."""

from collections.abc import Sequence
from dataclasses import replace

from corpus_stats import kinds
from corpus_stats.analyses.cues.selection import PAPER_CUES
from corpus_stats.analyses.models.findings import FOLLOWS, together, with_drops
from corpus_stats.analyses.models.selection import users_models
from corpus_stats.report.finding import Effect, Finding, listing
from corpus_stats.report.wording import Row, count, joined, points, right
from corpus_stats.schema import FEW_PAIRS
from corpus_stats.workspace.views import Views

_MOST_NAMED = 3
#: Where every test could miss a rise in errors of this size, to find nothing clears no model.
_EASILY_MISSED = 0.2
#: Cues with enough counterexamples, but next to no pairs without the cue to set them against.
_UNTESTABLE = """
    SELECT a.*, c.origin FROM model_cue_accuracy AS a
    JOIN model_shortcuts AS s USING (corpus, split, model, cue)
    JOIN cues AS c USING (corpus, split, cue)
    WHERE $here AND model = $model AND s.follows IS NULL AND n_counter >= few_pairs()
        AND cue IN (SELECT cue FROM model_cue_errors WHERE $here AND model = $model
            AND n_with >= few_pairs() AND n_without < few_pairs() AND n_with > 10 * n_without)
    ORDER BY n_counter DESC, accuracy_counter, cue LIMIT 1"""
#: With the twins that a cue has in the first seed that follows it.
_FOLLOWED = """
    SELECT * FROM family_shortcuts
    JOIN (SELECT cue, first(twins ORDER BY model) AS twins
        FROM model_shortcuts JOIN models USING (corpus, split, model)
        WHERE $here AND family = $family AND follows GROUP BY cue) USING (cue)
    WHERE $here AND family = $family
    ORDER BY n_following DESC, cue NOT IN $paper, reliance DESC, cue"""
_SEEN = """
    SELECT cue, n, detectable FROM model_shortcuts
    WHERE $here AND model = $model AND NOT follows ORDER BY detectable NULLS LAST, cue"""
_HABITS = "SELECT model, 'erring with' AS way, cue FROM model_shortcuts WHERE $here AND follows"


def findings(views: Views) -> list[Finding]:
    families = {(m.split, m.name): m.family for m in views.manifest.models}
    found = []
    for split, models in users_models(views).items():
        here, where = views.on(split), f" on {split}" * (len(views.manifest.splits) > 1)
        own = [_model(here, model) for model in models if not families[split, model]]
        own += [_family(here, row) for row in here.rows("FROM family_scores WHERE $here")]
        found += [
            replace(f, subject=f.subject + where, lead=f.subject + where, split=split) for f in own
        ]
    return together(views, with_drops(views, found), _HABITS)


def _model(views: Views, model: str) -> Finding:
    (score,) = views.rows("FROM model_scores WHERE $here AND model = $model", model=model)
    parts = []
    if score["accuracy"] is not None:
        parts.append(
            f"{right(score['n_correct'])} of {score['n']:,} right ({score['accuracy']:.1%})."
        )
        parts += _unparsed(views, model, score["n_correct"], score["n"])
    if score["pearson"] is not None:
        parts.append(f"Pearson {score['pearson']:.3f}, Spearman {score['spearman']:.3f}.")
    elif score["undefined_because"]:
        parts.append(f"Its correlation is undefined: {score['undefined_because']}.")
    badge = "scores only" if parts else "nothing to judge it by"
    finding = Finding(badge, views.model_name(model), "", kind="model", model=model)
    if score["accuracy"] is not None:
        finding = _with_cues(views, model, finding)
        whole = score["n_correct"] == int(score["n_correct"])
        counts = (
            listing(None, model=model, result="wrong"),
            *[listing(int(score["n_correct"]), model=model, result="right")] * whole,
            listing(score["n"], model=model, rows="labelled"),
        )
        brief = f"{score['accuracy']:.1%} right" + f", but {finding.brief}" * bool(finding.brief)
        finding = replace(finding, brief=brief, counts=finding.counts + counts)
    elif score["pearson"] is not None:
        finding = replace(finding, brief=f"Pearson {score['pearson']:.3f}")
    return replace(finding, sentence=" ".join([*parts, finding.sentence]).strip())


def _with_cues(views: Views, model: str, finding: Finding) -> Finding:
    cells, untestable = error_patterns(views, model), views.rows(_UNTESTABLE, model=model)
    kind = kinds.of(views)
    patterns = [error_pattern(kind, cell) for cell in cells[:1]]
    said = " ".join(patterns + [_untestable(kind, row) for row in untestable])
    if cells:
        twins = {cell["cue"]: cell["twins"] or [] for cell in cells}
        finding = replace(finding, badge=f"errs with {_named(kind, twins)}", sentence=said)
        return about_error(views, finding, cells[0])
    if untestable:
        return replace(finding, badge="cannot be tested", sentence=said, cue=untestable[0]["cue"])
    tested = views.rows(_SEEN, model=model)
    if not tested:
        said = (
            f"No cue can be tested. A test needs {FEW_PAIRS} {kind.row}s on which the cue "
            "misleads, and as many like them that lack it."
        )
        return replace(finding, badge=f"too few {kind.row}s", sentence=said)
    said = (
        f"With {count(len(tested), 'cue')} tested, no effect could have been seen on so few "
        f"{kind.row}s."
    )
    if (least := tested[0]["detectable"]) is not None:
        said = (
            f"With {count(len(tested), 'cue')} tested, even the most sensitive test "
            f"({kind.shown(tested[0]['cue'])}) could miss a rise in errors of under "
            f"{100 * least:.1f} points."
        )
    cleared = least is not None and least <= _EASILY_MISSED
    return replace(finding, badge="no clear pattern", sentence=said, cleared=cleared)


def _named(kind: kinds.Kind, twins: dict[str, list[str]]) -> str:
    """Followed cues, each with those that the data cannot tell from it."""
    names, seen = [], set[str]()
    for cue, own in twins.items():
        if cue not in seen:
            alike = ", ".join(map(kind.shown, own[:2]))
            names.append(kind.shown(cue) + f" (or {alike})" * bool(own))
            seen.update(own)
    more = [count(len(names) - _MOST_NAMED, "other cue")] * (len(names) > _MOST_NAMED)
    return joined(names[:_MOST_NAMED] + more)


def _untestable(kind: kinds.Kind, row: Row) -> str:
    noun, cue = kind.row, kind.shown(row["cue"])
    holds = (
        f"{row['accuracy_holds']:.1%} of {row['n_holds']:,}" if row["n_holds"] else f"no {noun}s"
    )
    return (
        f"Whether it follows {cue} cannot be tested, since nearly every {noun} on which it "
        "could mislead has that cue. "
        f"It gets {holds} right where the cue is right, and {row['accuracy_counter']:.1%} of "
        f"{row['n_counter']:,} where the cue is wrong."
    )


def _family(views: Views, score: Row) -> Finding:
    family = score["family"]
    members = [m for m in views.manifest.models if (m.family, m.split) == (family, views.split)]
    measure, form = ("pearson", ".3f") if score["accuracy"] is None else ("accuracy", ".1%")
    names = [model.name for model in members]
    each = views.frame("FROM model_scores WHERE $here AND model IN $names", names=names)
    parts, n = [], each[measure].count()
    if n:
        spread = f", with a standard deviation of {score[measure + '_sd']:{form}}" if n > 1 else ""
        parts.append(f"Mean {measure} over {count(n, 'seed')} is {score[measure]:{form}}{spread}.")
    if undefined := each.filter(each[measure].is_null())["model"].to_list():
        parts.append(f"It is undefined for {joined(undefined, _MOST_NAMED)}.")
    if partial := int((each["coverage"] < 1).sum()):
        parts.append(f"{count(partial, 'seed')} answered only some of the {kinds.of(views).row}s.")
    if unparsed := sum(model.unparsed for model in members):
        parts.append(f"They gave {count(unparsed, 'unparsed answer')}; each one's notes have more.")
    finding = Finding("scores only", family, "", kind="family", model=family)
    if n:
        finding = replace(finding, brief=f"mean {measure} {score[measure]:{form}}")
    if score["accuracy"] is not None:
        finding = _in_seeds(views, finding, each.drop_nulls("accuracy")["model"][0])
    return replace(finding, sentence=" ".join([*parts, finding.sentence]).strip())


def _in_seeds(views: Views, family: Finding, first: str) -> Finding:
    """What cannot be tested, or could have been seen, is said of the first seed."""
    followed = views.rows(_FOLLOWED, family=family.model, paper=PAPER_CUES)
    if not followed:
        own = _with_cues(views, first, family)
        said = [f"No seed is seen to follow a cue. The rest is about {first}.", own.sentence]
        return replace(own, sentence=" ".join(said))
    kind = kinds.of(views)
    seeds = [
        f"{kind.shown(r['cue'])} in {r['n_following']} of {count(r['n_models'], 'seed')}"
        for r in followed
    ]
    said = [f"It follows {joined(seeds, _MOST_NAMED)}."]
    untestable = views.rows(_UNTESTABLE, model=first)
    said += [f"For example, take {first}. {_untestable(kind, row)}" for row in untestable]
    badge = f"errs with {_named(kind, {row['cue']: row['twins'] or [] for row in followed})}"
    return replace(
        family,
        badge=badge,
        sentence=" ".join(said),
        strong=True,
        cue=followed[0]["cue"],
        faults=(FOLLOWS,),
        brief=f"errs with {kind.phrase(followed[0]['cue'])} in "
        f"{followed[0]['n_following']} of {count(followed[0]['n_models'], 'seed')}",
    )


def error_patterns(views: Views, model: str) -> Sequence[Row]:
    """The significant errors of a model with each cue that it follows, the paper's cues first."""
    return views.rows(
        """SELECT r.*, c.origin, s.twins, u.follows AS on_unanimous, u.n AS n_unanimous,
            u.k AS k_unanimous, s.k AS k_all,
            CASE WHEN c.compares_sides THEN control.difference END AS control
        FROM model_cue_errors AS r
        JOIN model_shortcuts AS s USING (corpus, split, model, cue)
        JOIN cues AS c USING (corpus, split, cue)
        LEFT JOIN model_unanimous_shortcuts AS u USING (corpus, split, model, cue)
        LEFT JOIN (FROM model_reliance WHERE model = 'hypothesis_only') AS control
            USING (corpus, split, cue, gold, predicted)
        WHERE $here AND r.model = $model AND r.significant AND s.follows
        ORDER BY c.origin = 'paper' DESC, r.difference DESC, cue, gold, predicted""",
        model=model,
    )


def about_error(views: Views, finding: Finding, cell: Row) -> Finding:
    """A finding whose sentence is this row of `error_patterns`, with the lists behind it."""
    kind, picks = kinds.of(views), {name: cell[name] for name in ("cue", "gold", "predicted")}
    rate, usual = cell["k_with"] / cell["n_with"], cell["k_without"] / cell["n_without"]
    keys, answer = {name: cell[name] for name in ("cue", "gold", "model")}, cell["predicted"]
    return replace(
        finding,
        strong=True,
        brief=f"with {kind.phrase(cell['cue'], cell['origin'])}, it calls {rate:.1%} of "
        f"{cell['gold']} {kind.row}s {answer}, against {usual:.1%} without",
        faults=(FOLLOWS,),
        effect=Effect(rate, usual, cell["n_with"] / views.info.labelled),
        counts=(
            listing(cell["k_with"], **keys, answer=answer),
            listing(cell["n_with"], **keys),
            listing(cell["k_without"], **keys, answer=answer, claim="absent"),
            listing(cell["n_without"], **keys, claim="absent"),
        ),
        **picks,
    )


def error_pattern(kind: kinds.Kind, cell: Row) -> str:
    """A row of `error_patterns`, as a sentence with what the control and the votes add to it."""
    text = (
        f"On true {cell['gold']} {kind.row}s it says {cell['predicted']} for {cell['k_with']:,} "
        f"of {cell['n_with']:,} with {kind.phrase(cell['cue'], cell['origin'])} "
        f"({cell['k_with'] / cell['n_with']:.1%}), and for {cell['k_without']:,} of "
        f"{cell['n_without']:,} without ({cell['k_without'] / cell['n_without']:.1%})."
    )
    if cell["control"] is not None and cell["difference_low"] <= cell["control"]:
        text += (
            " That is not clearly more than the hypothesis-only control "
            f"({points(cell['control'])}), which cannot see the premise."
        )
    if cell["n_unanimous"] is not None:
        verdicts = {True: "still stands", False: "does not stand", None: "cannot be tested"}
        text += (
            f" On {kind.row}s whose annotators all agreed, this {verdicts[cell['on_unanimous']]}. "
            f"Over all gold labels, those {kind.row}s have "
            f"{cell['k_unanimous']:,} of its {cell['k_all']:,} errors in the cue's direction."
        )
    return text


def _unparsed(views: Views, model: str, correct: float, n: int) -> list[str]:
    """Accuracy the other way too, since leaving out what a model would not answer flatters it."""
    (info,) = (m for m in views.manifest.models if (m.name, m.split) == (model, views.split))
    if not info.unparsed:
        return []
    answers = count(info.unparsed, "unparsed answer")
    if info.settings.get("unparsed") != "wrong":
        total = n + info.unparsed
        return [f"That leaves out {answers}; counted as wrong, {correct / total:.1%} of {total:,}."]
    rest = n - info.unparsed
    return [f"That counts {answers} as wrong; left out, {correct / max(rest, 1):.1%} of {rest:,}."]
