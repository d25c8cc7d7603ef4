"""Surface marks that are a cue in only one of two corpora."""

from corpus_stats import kinds
from corpus_stats.analyses.options.findings import the_option
from corpus_stats.report.finding import Finding
from corpus_stats.report.wording import count
from corpus_stats.workspace.views import Views

#: A mark that is too rare to have a rate there is judged by how much rarer it is.
_ONLY_HERE = """
    WITH claims AS (
        SELECT cue, 'correct' AS label, 1 AS effect FROM option_cues
        WHERE $here AND origin = 'surface' AND verdict = 'valid'
        UNION ALL
        SELECT cue, target_label, n_cue / n_effective FROM cue_claims
        WHERE $here AND subset = 'all' AND origin = 'surface' AND verdict = 'valid' AND $classes
    )
    SELECT cue, label, a.n, a.k / a.n AS rate, a.chance, coalesce(b.n, 0) AS n_there,
        b.k / b.n AS rate_there, b.chance AS chance_there
    FROM claims
    JOIN (FROM stored.mark_counts WHERE $here) AS a USING (cue, label)
    LEFT JOIN (FROM stored.mark_counts WHERE corpus = $base AND split = $base_split) AS b
        USING (cue, label)
    WHERE cue NOT IN (SELECT cue FROM stored.cues WHERE corpus = $base) AND CASE
        WHEN n_there < few_pairs() THEN newcombe_bound(a.n, $n, n_there, $other_n, $z) > 0
        ELSE sign(rate - a.chance) * (rate - a.chance - rate_there + b.chance) > $z * sqrt(
            effect * (a.chance * (1 - a.chance) / a.n + b.chance * (1 - b.chance) / b.n))
    END
    ORDER BY abs(rate - a.chance) * sqrt(a.n) DESC, cue"""


def findings(views: Views, other: Views, badge: str, z: float) -> list[Finding]:
    """Those of `views`, whose rate in `other` is clearly nearer to chance."""
    if not other.manifest.entries("mark_counts", other.split):
        return []
    kind, found = kinds.of(views), []
    there = {"base": other.corpus, "base_split": other.split, "other_n": other.info.examples}
    for row in views.rows(_ONLY_HERE, **there, n=views.info.examples, z=z, classes=kind.one_pair):
        cue, among = row["cue"], count(row["n"], kind.example)
        said = f"{the_option(cue, 'surface')} is right in {row['rate']:.1%} of {among}"
        if kind.one_pair:
            said = f"{row['rate']:.1%} of {among} with {kind.phrase(cue)} are {row['label']}"
        contrast = f"it applies to {count(row['n_there'], kind.example)}"
        if row["n_there"]:
            contrast += f", at {row['rate_there']:.1%} against {row['chance_there']:.1%}"
        sentence = (
            f"In {views.corpus}, {said}, against {row['chance']:.1%} by chance. In {other.corpus}, "
            f"{contrast}."
        )
        found.append(Finding(badge, cue, sentence, strong=True))
    return found
