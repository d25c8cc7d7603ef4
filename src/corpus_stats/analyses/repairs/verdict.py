"""Whether to keep a repair, why, and what to try next."""

from corpus_stats import kinds
from corpus_stats.analyses.repairs import findings
from corpus_stats.analyses.repairs.proof import Proof, Score
from corpus_stats.analyses.repairs.versions import ORIGINAL
from corpus_stats.errors import option
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding
from corpus_stats.settings.export import Export

KEEP, DISCARD, UNCLEAR = "keep it", "do not keep it", "no clear difference"
#: No gain on a part of a test split makes up for losing more than this on the whole of it.
TOLERATED = 0.02


def _size(score: Score) -> float:
    return score.figure.gains[ORIGINAL].value


def _decisive(proof: Proof) -> tuple[list[Score], list[Score]]:
    """The accuracy on the whole of each test, and those where the shortcut misleads.

    A test that has the cue's bias rewards a model for using it, so that is weighed out of the
    whole. Counterexamples alone decide nothing, since errors may only have moved elsewhere.
    """
    named = not proof.aim.sources and any(target.valid for target in proof.aim.targets)
    whole = [s for s in proof.scores if s.of == ("independent" if named else "all")]
    by_cue = "hypothesis" not in proof.aim.sources
    return whole, [s for s in proof.scores if s.of == "hard" or (s.of == "labels" and by_cue)]


def _by_accuracy(proof: Proof, kind: kinds.Kind) -> tuple[str, str]:
    def listed(verb: str, scores: list[Score]) -> str:
        sizes = sorted(scores, key=lambda score: (score.cue is not None, -abs(_size(score))))
        said = [f"{100 * abs(_size(s)):.1f} points {findings.where(s, proof, kind)}" for s in sizes]
        return f"{verb} {wording.joined(said[:2])}"

    whole, aimed = _decisive(proof)
    if not whole:
        return UNCLEAR, (
            f"No weights can make the shortcut independent of the {kind.answer} in the test, "
            "which therefore cannot judge the repair."
        )
    level = 1 - 0.05 / len([*whole, *aimed])
    gains = [score for score in (*whole, *aimed) if findings.change(score, level) > 0]
    losses = [score for score in (*whole, *aimed) if findings.change(score, level) < 0]
    large = [score for score in whole if _size(score) < -TOLERATED]
    model = "A model fitted on the result"
    if losses and (not gains or any(s in aimed or s in large for s in losses)):
        despite = f", although it {listed('gains', gains)}" if gains else ""
        return DISCARD, f"{model} {listed('loses', losses)}{despite}."
    if gains and large:
        return UNCLEAR, f"{model} {listed('gains', gains)}, but {listed('may lose', large)}."
    if gains:
        costs = [s for s in proof.scores if s.of == "all" and findings.change(s) < 0]
        cost = f"It {listed('loses', costs)}." if costs else "It loses nothing clear overall."
        return KEEP, f"{model} {listed('gains', gains)}. {cost}"
    helped = any(score.of == "against" and findings.change(score) > 0 for score in proof.scores)
    if helped and aimed and not proof.aim.sources:
        return UNCLEAR, (
            f"{model} does better on counterexamples, but not clearly so over all the labels "
            "that the cue occurs with. Its errors may only have moved."
        )
    return (
        UNCLEAR,
        f"{model} is not clearly better or worse, overall or where the shortcut misleads.",
    )


def _by_bits(proof: Proof, kind: kinds.Kind) -> tuple[str, str]:
    """Nothing is trained on a split for evaluation, so all that counts is what it gives away."""
    found = findings.of_bits(proof, kind)
    weaker, new = (
        wording.joined([f.subject.lower() for f in found if f.badge == badge])
        for badge in (findings.WEAKER, findings.NEW)
    )
    if new:
        return DISCARD, f"The result has a shortcut that the original did not: see {new}."
    if weaker:
        return KEEP, f"The result has clearly fewer {weaker}, and no new shortcut was found."
    return UNCLEAR, f"The result gives the {kind.answer} away about as much as the original."


def _next(badge: str, proof: Proof, request: Export, strength: float) -> str:
    valid = [target.cue for target in proof.aim.targets if target.valid]
    if badge == KEEP:
        if not proof.scores and request.weights:
            return "Weigh each model's answers with the column weight."
        if not proof.scores:
            return "Run the result, to see which shortcuts are left."
        return "These are linear models, so confirm it with your own."
    if request.delete_word:
        return "Keep the word, unless you know that it is irrelevant to the task."
    if request.cues_aimed_at and not valid:
        return "No cue that you named clearly goes with the answer here, so keep the original."
    if not request.weights and proof.scores:
        return f"Try {option('weights', True)}, which keeps every row."
    if badge == DISCARD and strength > 0.5:
        return f"Try gentler weights, with {option('strength', 0.5)}."
    if valid and len(request.cues_aimed_at) != 1:
        return f"Try one cue at a time, as with {option('against', valid[0])}."
    return (
        "Keep the original, or judge the repair on a split that lacks the shortcut, with "
        f"{option('evaluate_on')}."
    )


def verdict(proof: Proof, kind: kinds.Kind, request: Export, strength: float) -> Finding:
    badge, why = (_by_accuracy if proof.scores else _by_bits)(proof, kind)
    sentence = f"{why} {_next(badge, proof, request, strength)}"
    return Finding(badge, "Verdict", sentence, strong=badge == DISCARD, kind="repair")
