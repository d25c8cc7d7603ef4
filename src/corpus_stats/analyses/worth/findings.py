"""The score that a guesser reaches without the question."""

from corpus_stats.report.finding import Effect, Finding, listing
from corpus_stats.report.wording import Row, of_split
from corpus_stats.schema import ALPHA
from corpus_stats.workspace.views import Views

_GUESSER = """
    SELECT m.* FROM model_item_scores AS m JOIN splits USING (corpus, split)
    WHERE corpus = $corpus AND model = 'blind_guesser' AND n > 0
    ORDER BY split = 'test' DESC, is_training, split"""
#: Of many parts, one is best by luck. It is named only if that cannot explain it.
_BEST_PART = """
    FROM model_part_scores WHERE $here AND model = 'blind_guesser'
    QUALIFY (accuracy - chance) * sqrt(n / chance / (1 - chance)) > z_among(count(*) OVER ())
    ORDER BY accuracy - chance DESC, part LIMIT 1"""


def _beats_chance(row: Row) -> bool:
    return bool(row["p_value"] <= ALPHA and row["accuracy"] > row["chance"])


def findings(views: Views) -> list[Finding]:
    """On a test split or, if it does well only elsewhere, there."""
    if not (rows := views.rows(_GUESSER)):
        return []
    row = next((row for row in rows[:1] + rows[-1:] if _beats_chance(row)), rows[0])
    badge = "no clear effect"
    if _beats_chance(row):
        badge = "gives answers away" if row["accuracy"] >= 1.1 * row["chance"] else "negligible"
    sentence = (
        "A model that sees the options' words, cues and surface, but never the question, gets "
        f"{row['accuracy']:.1%} of held-out {of_split(row['split'])}items right, against "
        f"{row['chance']:.1%} by chance."
    )
    if row["split"] != (training := views.manifest.training_split):
        sentence += f" It was fitted on {training}."
    for part in views.on(row["split"]).rows(_BEST_PART):
        badge = "beats chance in a part" if badge != "gives answers away" else badge
        sentence += f" It does best in {part['part']}, with {part['accuracy']:.1%}."
    strong = badge == "gives answers away"
    effect = Effect(row["accuracy"], row["chance"], float(row["accuracy"] > row["chance"]))
    said = f"{effect.rate:.1%} right, against {effect.chance:.1%} by chance"
    return [
        Finding(
            badge,
            "a blind guesser",
            sentence,
            strong,
            "information",
            row["split"],
            lead="Guessing without the question",
            brief=said + f" ({badge})" * (not strong),
            faults=("blind guessing",) * (strong or badge == "beats chance in a part"),
            effect=effect,
            counts=(listing(None, model="blind_guesser", result="right"),),
        )
    ]
