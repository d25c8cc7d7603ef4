"""What two corpora cannot be compared on, so that silence is not taken for sameness."""

from corpus_stats import kinds
from corpus_stats.cues.options import POSITION
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding
from corpus_stats.text.scripts import WHOLLY_BY_CHARACTER
from corpus_stats.workspace.views import Views

REDEFINED = """
    SELECT cue FROM cues AS own JOIN cues AS base USING (cue)
    WHERE own.corpus = $corpus AND own.split = $split AND base.corpus = $base
        AND base.split = $base_split AND own.definition <> base.definition
    ORDER BY cue"""
#: Cues that are valid here, and of which the base has no count.
_UNCOUNTED = """
    SELECT cue FROM (
        SELECT cue, origin FROM option_cues WHERE $here AND verdict = 'valid'
        UNION
        SELECT cue, origin FROM cue_claims
        WHERE $here AND subset = 'all' AND verdict = 'valid' AND $classes
    )
    ANTI JOIN (FROM cues WHERE corpus = $base AND split = $base_split AND available) USING (cue)
    WHERE origin NOT IN ('word', 'discovered', 'surface') AND NOT starts_with(cue, $position)
    ORDER BY cue"""
_IN_PARTS = "SELECT DISTINCT cue FROM part_cues WHERE $here AND verdict = 'valid'"


def quick(*each: Views) -> list[str]:
    return [views.corpus for views in each if views.manifest.settings.get("quick")]


def of_tokens(views: Views, base: Views) -> list[Finding]:
    """No count of words can be set beside one of characters."""
    each = (views, base)
    by_character = [v.corpus for v in each if v.languages()[v.split] in WHOLLY_BY_CHARACTER]
    if len(by_character) != 1:
        return []
    sentence = (
        f"Only in {by_character[0]} is each character a token, so their counts differ anyway."
    )
    return [Finding("not compared", "cues and bits", sentence)]


def unlike(views: Views, base: Views) -> dict[str, str]:
    """The cues that cannot be compared, and why."""
    redefined = views.frame(REDEFINED, base=base.corpus, base_split=base.split)["cue"]
    said = dict.fromkeys(redefined, "The two define it differently, so its rates are not compared.")
    for own, other in ((views, base), (base, views)):
        told = {"classes": kinds.of(own).one_pair, "position": POSITION}
        for cue in own.frame(_UNCOUNTED, base=other.corpus, base_split=other.split, **told)["cue"]:
            said[cue] = f"It is valid in {own.corpus}, and was not counted in {other.corpus}."
    return said


def findings(views: Views, base: Views) -> list[Finding]:
    found = [Finding("not comparable", c, why, cue=c) for c, why in unlike(views, base).items()]
    if names := quick(base, views):
        sentence = (
            f"--quick leaves out these and surface marks, and was used for {wording.joined(names)}."
        )
        found.append(Finding("not compared", "words and bits", sentence))
    if having := [own.corpus for own in (base, views) if len(own.frame(_IN_PARTS))]:
        sentence = (
            "Only whole splits are compared. For the cues that are valid within a part of "
            f"{wording.joined(having)}, see the view part_cues."
        )
        found.append(Finding("not compared", "parts", sentence))
    return found
