"""One finding, and the questions under which findings stand."""

from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

TEACHES = "What does this corpus teach?"
LEARNED = "Which models learned it?"
AHEAD = "Which models are ahead?"
MOVED = "What moved since the last result?"
NEXT = "What should I do next?"
#: The kinds of finding that are about a shortcut in the corpus's texts.
SHORTCUTS = ("cue", "words", "options", "information", "part")
#: The paper's term for a cue that pays off in its corpus.
VALID = "ecologically valid"
#: On fewer examples, a test that finds nothing has shown little.
ENOUGH_TO_CLEAR = 100
_QUESTIONS = dict.fromkeys(("model", "family", "probe"), LEARNED)
_QUESTIONS |= dict.fromkeys(("score", "ranks", "grading"), AHEAD)
_QUESTIONS |= {"moved": MOVED, "next": NEXT}


class Count(NamedTuple):
    """A number in a finding's sentence, and the explorer's filter that lists that many examples."""

    n: int | None
    query: str

    @property
    def keys(self) -> dict[str, str]:
        return dict(parse_qsl(self.query, keep_blank_values=True))


def listing(n: int | None, **keys: str | None) -> Count:
    """The keys are those of a page's address. The split is the finding's."""
    return Count(n, urlencode({key: value for key, value in keys.items() if value is not None}))


class Effect(NamedTuple):
    """A rate against chance, among the examples that it applies to, which are `coverage` of all."""

    rate: float
    chance: float
    coverage: float = 1

    @property
    def size(self) -> float:
        """What it is worth beyond chance, as a share of all the examples."""
        return round(abs(self.rate - self.chance) * self.coverage, 9)


@dataclass(frozen=True)
class Finding:
    """A verdict: a few words in a badge, a subject, and a sentence with the counts."""

    badge: str
    subject: str
    sentence: str
    strong: bool = False
    kind: str = "cue"
    #: The split that it is about, where that is not the one that the corpus's page leads with.
    split: str | None = None
    cue: str | None = None
    model: str | None = None
    gold: str | None = None
    predicted: str | None = None
    #: Of the metadata column that is its subject, or the split that its examples leak from.
    value: str | None = None
    #: One of many, for which another finding speaks.
    folded: bool = False
    #: The subject in plain words, and its one figure: together, its line on the first screen.
    lead: str = ""
    brief: str = ""
    #: What the scorecard calls its faults, however slight, such as "repeated items". The first
    #: is the one that `brief` tells of.
    faults: tuple[str, ...] = ()
    #: Whether a model was tested, and on enough examples for the lack of a pattern to mean much.
    cleared: bool = False
    effect: Effect | None = None
    #: Whether it speaks for one of the paper's three cues.
    paper: bool = False
    #: The first of them is where "See these" leads.
    counts: tuple[Count, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.subject} [{self.badge}]: {self.sentence}"

    @property
    def line(self) -> str:
        return f"{self.lead}: {self.brief}"

    @property
    def question(self) -> str:
        of_corpus = self.kind == "score" and not self.model
        return TEACHES if of_corpus else _QUESTIONS.get(self.kind, TEACHES)

    @property
    def lists(self) -> tuple[Count, ...]:
        """Its counts or, without any, its cue's examples. A probe's are edited, and in no list."""
        by_cue = self.cue and self.kind != "probe"
        return self.counts or ((listing(None, cue=self.cue),) if by_cue else ())


def by_question(findings: list[Finding]) -> dict[str, list[Finding]]:
    questions = (TEACHES, LEARNED, AHEAD, MOVED, NEXT)
    found = {q: [f for f in findings if f.question == q and not f.folded] for q in questions}
    return {question: own for question, own in found.items() if own}
