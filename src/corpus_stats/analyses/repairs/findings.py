"""What a proof shows, in sentences. A loss is called one, and no badge is both good and bad."""

from corpus_stats import kinds
from corpus_stats.analyses.repairs.proof import AIMED, Compared, Proof, Score
from corpus_stats.analyses.repairs.versions import ORIGINAL, RANDOM, RESULT, SHUFFLED
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding

#: A source that gains fewer bits than this has not become a shortcut.
_FEW_BITS = 0.01
_CONTROLS = {RANDOM: "a random subset of the same size", SHUFFLED: "the same weights shuffled"}
NEW, WEAKER, UNCLEAR = "new shortcut", "weaker", "no clear change"
_BAD = (NEW, "loss", "mostly remains")


def direction(figure: Compared, level: float = 0.95, control: bool = True) -> int:
    """1 or -1 where the intervals put the result above or below the other versions, else 0."""
    others = figure.gains if control else [ORIGINAL]
    intervals = (figure.gains[other].interval(level) for other in others)
    moves = {0 if a is None or b is None else (a > 0) - (b < 0) for a, b in intervals}
    return moves.pop() if len(moves) == 1 else 0


def change(score: Score, level: float = 0.95) -> int:
    """A gain must beat the control too. A loss is a loss, whatever the control does."""
    if direction(score.figure, level, control=False) < 0:
        return -1
    return max(direction(score.figure, level), 0)


def where(score: Score, proof: Proof, kind: kinds.Kind) -> str:
    """What follows "accuracy"."""
    test, noun = score.test + " (by folds)" * (score.test == proof.split), f"{kind.example}s"
    cues = "cue" + "s" * (sum(target.valid for target in proof.aim.targets) > 1)
    n = score.figure.n
    some = any(other.test == score.test and other.figure.n > n for other in proof.scores)
    balanced = f"{wording.count(n, kind.example)} of " * some + test
    return {
        "all": f"on {test}",
        "hard": f"on the hard {noun} of {test}",
        "independent": f"on {balanced} with the {cues} made independent of the {kind.answer}",
        "against": f"on the counterexamples to {score.cue} in {test}",
        "holds": f"where {score.cue} holds in {test}",
        "labels": f"with {score.cue} in {test}, as a mean over labels",
    }[score.of]


def _said(figure: Compared, form: str) -> str:
    shown = {name: format(value, form) for name, value in figure.values.items()}
    said = [f"{shown[ORIGINAL]} before", f"{shown[RESULT]} after"]
    said += [f"{shown[name]} for {words}" for name, words in _CONTROLS.items() if name in shown]
    return f"{wording.joined(said)}."


def _finding(badge: str, subject: str, sentence: str) -> Finding:
    return Finding(badge, subject, sentence, strong=badge in _BAD, kind="repair")


def source_name(source: str, proof: Proof, kind: kinds.Kind) -> str:
    if source == AIMED:
        return f"cue{'s' * bool(proof.aim.targets[1:])} aimed at"
    return kind.sources[source]


def of_bits(proof: Proof, kind: kinds.Kind) -> list[Finding]:
    found = []
    for source, bits in proof.bits.items():
        subject, move = f"Bits in the {source_name(source, proof, kind)}", direction(bits)
        if move > 0 and bits.gains[ORIGINAL].value >= _FEW_BITS:
            found.append(_finding(NEW, subject, f"{_said(bits, 'z.3f')} The repair added some."))
        elif source in (*proof.aim.sources, AIMED):
            found.append(_finding(WEAKER if move < 0 else UNCLEAR, subject, _said(bits, "z.3f")))
    if named := [f"{cue} for {label}" for cue, label, *_ in proof.new_cues.iter_rows()]:
        sentence = f"These favour a label now, and did not before: {wording.joined(named, 3)}."
        found.append(_finding(NEW, "New cues", sentence))
    return found


def _partial(score: Score, proof: Proof, kind: kinds.Kind) -> Finding:
    figure, majority = score.figure, proof.majority[score.test]
    before, after = (figure.values[name] - majority for name in (ORIGINAL, RESULT))
    blind = "The commonest label" if "majority" in kind.baselines else "Chance"
    sentence = f"{_said(figure, '.1%')} {blind} scores {majority:.1%}."
    badge = WEAKER if direction(figure) < 0 else UNCLEAR
    if after > max(before / 2, 0.02):
        badge = "mostly remains"
        sentence += " A model of the result still learns most of this shortcut."
    subject = f"{kind.sides.hypothesis.capitalize()}-only accuracy on {score.test}"
    return _finding(badge, subject, sentence)


def findings(proof: Proof, kind: kinds.Kind) -> list[Finding]:
    """The cues behind a broad aim are too many for sentences, and are left to the table."""
    found = []
    for score in proof.scores:
        if score.of == "partial":
            found.append(_partial(score, proof, kind))
        elif score.of != "worst" and not (score.cue and proof.aim.sources):
            badge, subject = (UNCLEAR, "gain", "loss")[change(score)], where(score, proof, kind)
            found.append(_finding(badge, f"Accuracy {subject}", _said(score.figure, ".1%")))
    return found + of_bits(proof, kind)
