"""What the scores go with, in a corpus that has no labels."""

from dataclasses import replace

from corpus_stats import kinds
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding, listing
from corpus_stats.report.wording import capital
from corpus_stats.workspace.views import Views


def findings(views: Views) -> list[Finding]:
    if views.info.labelled:
        return []
    if not views.info.scored:
        sentence = "It has neither labels nor scores, so there is nothing for a cue to give away."
        return [Finding("no labels", views.split, sentence, kind="score")]
    kind, items = kinds.of(views), []
    for row in views.rows("FROM overlap_scores WHERE $here"):
        sentence = (
            f"Its correlation with the score is undefined: {row['undefined_because']}."
            if row["pearson"] is None
            else f"Over {wording.count(row['n'], kind.row)}, it correlates with the score at "
            f"Pearson {row['pearson']:.3f} and Spearman {row['spearman']:.3f}."
        )
        finding = Finding(
            "scores only", "word overlap", sentence, kind="score", lead="Word overlap"
        )
        if (r := row["pearson"]) is not None:
            # Beyond three standard errors, as the pairs need not be independent.
            clear = abs(r) > max(0.1, 3 / row["n"] ** 0.5)
            brief = f"correlates with the score at {r:.3f}"
            finding = replace(finding, brief=brief, strong=clear)
        items.append(finding)
    strongest = """
        FROM cue_scores WHERE $here AND least(n_with, n_without) >= few_pairs()
        ORDER BY abs(difference) * sqrt(n_with) DESC, cue LIMIT 4"""
    for row in views.rows(strongest):
        sentence = (
            f"The {row['n_with']:,} {kind.row}s with {kind.phrase(row['cue'])} score "
            f"{row['mean_with']:.2f} on average, against {row['mean_without']:.2f} without."
        )
        badge = "higher" if row["difference"] > 0 else "lower"
        items.append(
            Finding(
                badge,
                kind.subject(row["cue"]),
                sentence,
                kind="score",
                cue=row["cue"],
                lead=capital(kind.phrase(row["cue"])),
                brief=f"scores {row['mean_with']:.2f}, against {row['mean_without']:.2f} without",
                counts=(listing(row["n_with"], cue=row["cue"], rows="scored"),),
            )
        )
    return items
