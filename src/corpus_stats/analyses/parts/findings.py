"""Each part whose shortcut the pooled figures hide."""

from corpus_stats import kinds
from corpus_stats.analyses.options.findings import items_with, right_in, the_option
from corpus_stats.report.finding import Count, Effect, Finding, listing
from corpus_stats.report.wording import Row, capital, count, in_split, joined
from corpus_stats.workspace.views import Views

_MOST = 8
#: The pool hides a part's shortcut if it has none, or one of at most half the size. One that
#: a single part accounts for is named with that part too.
_HIDDEN = """
    WITH pooled AS (
        SELECT corpus, split, cue, 'correct' AS label, productivity AS pooled, chance AS base,
            verdict = 'valid' AS shown, n_applicable AS n_pooled
        FROM option_cues WHERE corpus = $corpus AND origin <> 'word'
        UNION ALL
        SELECT corpus, split, cue, label, r.p_label_given_cue, r.base_rate,
            verdict = 'valid', r.n_cue
        FROM internal.cue_rates AS r JOIN cue_claims USING (corpus, split, subset, cue)
        WHERE corpus = $corpus AND subset = 'all' AND $classes
    )
    SELECT p.*, origin, pooled,
        shown AND (rate - chance) * n / ((pooled - base) * n_pooled) > 0.8 AS all_of_it
    FROM part_cues AS p
    JOIN stored.cues USING (corpus, split, cue)
    LEFT JOIN pooled USING (corpus, split, cue, label)
    WHERE corpus = $corpus AND verdict = 'valid'
        AND (all_of_it OR NOT coalesce(shown AND (pooled - base) / (rate - chance) > 0.5, false))
    QUALIFY row_number() OVER (PARTITION BY split, part ORDER BY
        round(abs(z), 9) DESC, origin = 'surface', cue) = 1
    ORDER BY round(abs(z), 9) DESC, split, part"""


def findings(views: Views) -> list[Finding]:
    if not views.manifest.has("part_counts"):
        return []
    rows = views.rows(_HIDDEN, classes=kinds.of(views).one_pair)
    found = [_finding(views.on(row["split"]), row) for row in rows[:_MOST]]
    if rest := [f"{row['part']} ({kinds.of(views).shown(row['cue'])})" for row in rows[_MOST:]]:
        sentence = f"The pooled figures also hide a shortcut in {joined(rest, 12)}."
        subject = count(len(rest), "more part")
        found.append(Finding("gives answers away", subject, sentence, True, "part"))
    return found


def _finding(views: Views, row: Row) -> Finding:
    kind, cue, only = kinds.of(views), row["cue"], "only " * (row["direction"] == "against")
    among = count(row["n"], in_split(views) + kind.example)
    effect = Effect(row["rate"], row["chance"], row["n"] / views.info.examples)
    if kind.one_pair:
        lead, keys = kind.phrase(cue, row["origin"]), {"cue": cue, "part": row["part"]}
        brief = f"{only}{row['rate']:.1%} {row['label']}, against {row['chance']:.1%}"
        counts: tuple[Count, ...] = (listing(row["n"], **keys, rows="labelled"),)
        badge = "ecologically valid"
        said = (
            f"of {among} with {kind.phrase(cue, row['origin'])}, {only}{row['rate']:.1%} are "
            f"{row['label']}, against {row['chance']:.1%} of all in that part"
        )
    else:
        lead, brief = the_option(cue, row["origin"]), right_in(effect)
        counts = items_with(cue, row["n"], row["k"], row["part"])
        badge = "marks wrong options" if only else "gives answers away"
        said = (
            f"{the_option(cue, row['origin'])} is right in {only}{row['k']:,} of {among} "
            f"({row['rate']:.1%}), against {row['chance']:.1%} by chance"
        )
    sentence = f"In {row['part']}, {said}. Over all the parts, that is {row['pooled']:.1%}"
    sentence += ", and nearly all of the effect is from this one." if row["all_of_it"] else "."
    subject = f"{kind.subject(cue)} in {row['part']}"
    return Finding(
        badge,
        subject,
        sentence,
        True,
        "part",
        row["split"],
        lead=f"{capital(lead)}, in {row['part']}",
        brief=brief,
        effect=effect,
        counts=counts,
    )
