"""What is said of a model of any kind."""

from collections import Counter
from dataclasses import replace

from corpus_stats import kinds
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import count
from corpus_stats.workspace.views import Views

FOLLOWS = "errors that follow cues"
#: More models than this, on one split, share one finding. A family counts as one.
_MOST_APART = 4
#: Each model's best other split, where its accuracy is clearly, and five points or more, higher.
_DROPS = """
    SELECT model, a.split, b.split AS other, b.accuracy
    FROM model_scores AS a JOIN model_scores AS b USING (corpus, model)
    WHERE corpus = $corpus AND b.accuracy_low > a.accuracy_high AND b.accuracy >= a.accuracy + 0.05
        AND NOT named_for_training(b.split)
    QUALIFY row_number() OVER (PARTITION BY model, a.split ORDER BY b.accuracy DESC, b.split) = 1"""


def with_drops(views: Views, findings: list[Finding]) -> list[Finding]:
    """A fall from one evaluation split to another is a finding, whatever the cues show."""
    own = [model.name for model in views.manifest.models if model.origin != "baseline"]
    if len(set(own)) == len(own):
        return findings
    drops = {(row["model"], row["split"]): row for row in views.rows(_DROPS) if row["model"] in own}
    found = []
    for finding in findings:
        if drop := drops.get((finding.model, finding.split)):
            fall = f"falls from {drop['other']}"
            finding = replace(
                finding,
                badge=f"{fall}; {finding.badge}" if finding.strong else fall,
                sentence=f"{finding.sentence} On {drop['other']} it gets {drop['accuracy']:.1%}.",
                strong=True,
                brief=f"{fall}, where it gets {drop['accuracy']:.1%}",
                faults=("a fall between splits", *finding.faults),
                effect=None,
            )
        found.append(finding)
    return found


def together(views: Views, findings: list[Finding], habits: str) -> list[Finding]:
    """One finding for a split's many models, whose own are folded unless they tell of a fall.

    `habits` is a query for `model`, `way` and `cue`, as in "drawn to" and "longest_option".
    """
    found, shown = [], kinds.of(views).shown
    for split, n in Counter(finding.split for finding in findings).items():
        own = [finding for finding in findings if finding.split == split]
        if n <= _MOST_APART:
            found += own
            continue
        names = [
            m.name for m in views.manifest.models if m.split == split and m.origin != "baseline"
        ]
        sql = f"""
            SELECT way, cue, count(DISTINCT model) AS n, min(model) FROM ({habits})
            WHERE model IN $models GROUP BY way, cue ORDER BY n DESC, way, cue"""
        rows = views.on(str(split)).frame(sql, models=names).rows()
        said = [
            f"{way} {shown(cue)}: {model if k == 1 else f'{k} of the {len(names)}'}"
            for way, cue, k, model in rows
        ]
        subject = f"{len(names)} models" + f" on {split}" * bool(views.manifest.splits[1:])
        badge, sentence = "no clear pattern", "No cue clearly goes with any one's errors."
        if said:
            more = f", and {len(said) - 6} more" * (len(said) > 6)
            sentence = f"{'; '.join(said[:6])}{more}. The report has a table of each model and cue."
            badge, sentence = "follow cues", sentence[0].upper() + sentence[1:]
        found.append(_for_all(Finding(badge, subject, sentence, bool(said), "family", split), own))
        found += [replace(f, folded=not f.badge.startswith("falls from")) for f in own]
    return found


def _for_all(finding: Finding, members: list[Finding]) -> Finding:
    """On the first screen, the model with the largest effect stands for those that have one.

    Each member says for itself whether it was cleared.
    """
    faulty = [member for member in members if member.strong and member.effect]
    if not faulty:
        return replace(finding, cleared=True, faults=(FOLLOWS,) * finding.strong)
    worst = max(faulty, key=lambda member: member.effect.size if member.effect else 0)
    others = f". Smaller effects of some cue show in {count(len(faulty) - 1, 'other model')}"
    return replace(
        finding,
        lead=worst.lead,
        brief=worst.brief + others * bool(faulty[1:]),
        faults=worst.faults,
        effect=worst.effect,
        counts=worst.counts[:1],
    )
