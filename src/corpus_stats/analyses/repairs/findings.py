"""What a proof shows, in sentences. Where a repair did not help, they say so."""

from collections.abc import Sequence

from corpus_stats import kinds
from corpus_stats.analyses.repairs.proof import Compared, Proof
from corpus_stats.analyses.repairs.versions import ORIGINAL, RANDOM, RESULT
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding

#: A source that gains fewer bits than this has not become a shortcut.
_FEW_BITS = 0.01
_PARTS = {"counterexamples": "counterexamples", "hard": "hard subset"}


def direction(figure: Compared, other: str) -> int:
    """1 or -1 where the 95% interval puts the result above or below the other version, else 0."""
    low, high = figure.gains.get(other, figure.gains[ORIGINAL]).interval()
    return 0 if low is None or high is None else (low > 0) - (high < 0)


def _three(figure: Compared, form: str) -> str:
    shown = {name: format(value, form) for name, value in figure.values.items()}
    if RANDOM not in shown:
        return f"{shown[ORIGINAL]} before, and {shown[RESULT]} after."
    control = f"{shown[RANDOM]} for a random subset of the same size"
    return f"{shown[ORIGINAL]} before, {shown[RESULT]} after, and {control}."


def _finding(badge: str, subject: str, sentence: str, bad: bool) -> Finding:
    return Finding(badge, subject, sentence, strong=bad, kind="repair")


def _bits(proof: Proof, aims: Sequence[str], kind: kinds.Kind) -> list[Finding]:
    found = []
    for source, bits in proof.bits.items():
        subject, sentence = f"Bits in the {kind.sources[source]}", _three(bits, "z.3f")
        moves = {direction(bits, other) for other in (ORIGINAL, RANDOM)}
        if source != "pair" and moves == {1} and bits.gains[ORIGINAL].value >= _FEW_BITS:
            found.append(
                _finding("new shortcut", subject, f"{sentence} The repair added some.", True)
            )
        elif source in aims:
            fell = moves == {-1}
            found.append(_finding("lower" if fell else "did not help", subject, sentence, not fell))
    return found


def _new_cues(proof: Proof) -> Finding:
    named = [f"{cue} for {label}" for cue, label in proof.new_cues["cue", "label"].iter_rows()]
    if not named:
        return _finding("none", "New cues", "No cue or n-gram has come to favour a label.", False)
    sentence = f"These favour a label now, and did not before: {wording.joined(named, 3)}."
    return _finding("new shortcut", "New cues", sentence, True)


def _accuracies(proof: Proof, kind: kinds.Kind) -> list[Finding]:
    if not proof.accuracy:
        return []
    where = proof.tested_on or f"the original {kind.example}s, by folds"
    whole = "-".join(kind.sources["pair"].capitalize().split()) + " accuracy"
    overall = proof.accuracy["pair", "all"]
    move = direction(overall, ORIGINAL)
    badge = ("no clear change", "higher", "lower")[move]
    found = [_finding(badge, f"{whole} on {where}", _three(overall, ".1%"), move < 0)]
    for part, name in _PARTS.items():
        if figure := proof.accuracy.get(("pair", part)):
            helped = direction(figure, ORIGINAL) == direction(figure, RANDOM) == 1
            badge = "helped" if helped else "did not help"
            found.append(_finding(badge, f"On its {name}", _three(figure, ".1%"), not helped))
    partial, side = proof.accuracy["hypothesis", "all"], kind.sides.hypothesis
    before, after = (partial.values[name] - proof.majority for name in (ORIGINAL, RESULT))
    blind = "The commonest label" if "majority" in kind.baselines else "Chance"
    sentence = f"{_three(partial, '.1%')} {blind} scores {proof.majority:.1%}."
    fell = direction(partial, ORIGINAL) == direction(partial, RANDOM) == -1
    remains = after > max(before / 2, 0.02)
    if remains:
        sentence += " A model of the result still learns most of this shortcut."
    badge = "mostly remains" if remains else "lower" if fell else "no clear fall"
    subject = f"{side.capitalize()}-only accuracy on {where}"
    return [*found, _finding(badge, subject, sentence, remains)]


def findings(proof: Proof, aims: Sequence[str], kind: kinds.Kind) -> list[Finding]:
    """`aims` are the sources whose bits the repair set out to lower."""
    return [*_bits(proof, aims, kind), _new_cues(proof), *_accuracies(proof, kind)]
