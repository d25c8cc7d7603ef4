"""A model's labels in the corpus's terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.formats import label_names
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, INFERENCE_LABELS, NEUTRAL, NON_ENTAILMENT

THREE_WAY = (ENTAILMENT, NEUTRAL, CONTRADICTION)


def number_of(typed: str) -> int | None:
    """The class that `2`, `2.0` or Hugging Face's `LABEL_2` stands for."""
    key = re.sub(r"^label_", "", label_names.fold(typed))
    return int(key) if label_names.is_integer(key) else None


@dataclass(frozen=True)
class Naming:
    #: The corpus's labels.
    known: Sequence[str]
    #: The names of 0, 1, 2 in the model's file, if they were given.
    names: Sequence[str] | None = None

    @property
    def is_inference(self) -> bool:
        return bool({*self.known} & {*INFERENCE_LABELS} - {NEUTRAL})

    @property
    def is_numbered(self) -> bool:
        return all(map(label_names.is_integer, self.known))

    def check(self) -> None:
        for name in self.names or ():
            if self.known and self.is_numbered and not label_names.is_integer(name):
                raise CorpusStatsError(
                    f"The corpus's labels are the bare numbers {listing(self.known)}. Run it "
                    "again with its own --label-names, or drop them here if the order is the same."
                )
        unknown = [name for name in self.names or () if self._match(name) is None]
        # A model may know labels that this corpus never uses.
        if unknown and {*self.known} - {self.label(name) for name in self.names or ()}:
            raise CorpusStatsError(
                f"--label-names has {listing(unknown)}, but the corpus's labels are "
                f"{listing(self.known)}."
            )

    def _match(self, name: str) -> str | None:
        for own in self.known:
            if label_names.fold(own) == label_names.fold(name):
                return own
        inferred = label_names.inference_name(name, letters=bool(self.known))
        if not self.known:
            return inferred or name.strip()
        if not self.is_inference or (inferred == NON_ENTAILMENT and {*THREE_WAY} <= {*self.known}):
            return None
        return inferred

    def model_label(self, typed: str) -> str | None:
        """What the model means, before any collapsing; None if that is no label of the corpus."""
        number = number_of(typed)
        if number is not None and self.names:
            if not 0 <= number < len(self.names):
                return None
            return self._match(self.names[number]) or self.names[number]
        return self._match(typed) or (None if number is None else self._match(str(number)))

    def collapsed(self, label: str) -> str:
        """On a corpus of entailment and "all else", the name of that other label."""
        rest = {*self.known} & {*INFERENCE_LABELS} - {ENTAILMENT}
        if label not in INFERENCE_LABELS or label in (ENTAILMENT, *self.known):
            return label
        # SciTail calls everything that is not entailment neutral.
        two_way = rest in ({NON_ENTAILMENT}, {NEUTRAL}) or (
            label == NON_ENTAILMENT and len(rest) == 1
        )
        return rest.pop() if two_way else label

    def label(self, typed: str) -> str | None:
        found = self.model_label(typed)
        return None if found is None else self.collapsed(found)
