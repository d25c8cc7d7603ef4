"""One finding, and the questions under which findings stand."""

from dataclasses import dataclass

TEACHES = "What does this corpus teach?"
LEARNED = "Which models learned it?"
AHEAD = "Which models are ahead?"
MOVED = "What moved since the last result?"
NEXT = "What should I do next?"
#: The kinds of finding that are about a shortcut in the corpus's texts.
SHORTCUTS = ("cue", "words", "options", "information", "part")
_QUESTIONS = dict.fromkeys(("model", "family", "probe"), LEARNED)
_QUESTIONS |= dict.fromkeys(("score", "ranks", "grading"), AHEAD)
_QUESTIONS |= {"moved": MOVED, "next": NEXT}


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
    # These pick the pairs behind it.
    cue: str | None = None
    model: str | None = None
    gold: str | None = None
    predicted: str | None = None
    #: Of the metadata column that is its subject, or the split that its examples leak from.
    value: str | None = None
    #: One of many, for which another finding speaks on the first screen.
    folded: bool = False

    @property
    def text(self) -> str:
        return f"{self.subject} [{self.badge}]: {self.sentence}"

    @property
    def question(self) -> str:
        return _QUESTIONS.get(self.kind, TEACHES)


def by_question(findings: list[Finding]) -> dict[str, list[Finding]]:
    findings = [finding for finding in findings if not finding.folded]
    questions = dict.fromkeys(finding.question for finding in findings)
    return {asked: [f for f in findings if f.question == asked] for asked in questions}
