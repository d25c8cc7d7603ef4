"""A model's labels in the corpus's terms."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import label_names
from corpus_stats.schema import CONTRADICTION, ENTAILMENT, INFERENCE_LABELS, NEUTRAL, NON_ENTAILMENT

THREE_WAY = (ENTAILMENT, NEUTRAL, CONTRADICTION)
#: In --map, every answer that names no label and no other rule.
REST = "*"


def number_of(typed: str) -> int | None:
    """The class that `2`, `2.0` or Hugging Face's `LABEL_2` stands for."""
    key = re.sub(r"^label_", "", label_names.fold(typed))
    return int(key) if label_names.is_integer(key) else None


def key_of(typed: str) -> str:
    """One spelling for `Not enough info` and `NOT_ENOUGH_INFO`, or `entails` and `entailment`."""
    if (number := number_of(typed)) is not None:
        return str(number)
    folded = label_names.fold(typed)
    joined = re.sub(r"(?<=\w)[-_ ]+(?=\w)", "", folded)
    return label_names.inference_name(folded, letters=False) or joined


@dataclass(frozen=True)
class Naming:
    #: The corpus's labels.
    known: Sequence[str]
    #: The names of 0, 1, 2 in the model's file, if they were given.
    names: Sequence[str] | None = None
    #: FROM and TO of each --map.
    rules: Sequence[tuple[str, str]] = ()

    @cached_property
    def mapping(self) -> dict[str, str]:
        return {key_of(old): new for old, new in self.rules}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {form(own): own for form in (key_of, label_names.fold) for own in self.known}

    @property
    def maps_numbers(self) -> bool:
        return any(map(label_names.is_integer, self.mapping))

    @property
    def is_inference(self) -> bool:
        return bool({*self.known} & {*INFERENCE_LABELS} - {NEUTRAL})

    @property
    def is_numbered(self) -> bool:
        return all(map(label_names.is_integer, self.known))

    def check(self) -> None:
        for old, new in self.rules:
            if self._own(new) is None:
                raise CorpusStatsError(
                    f"{option('map')} turns {old!r} into {new!r}, but the corpus's labels are "
                    f"{listing(self.known)}. Write it as ANSWER=LABEL.",
                    flags=["--map"],
                )
            if self._own(other := self.mapping[key_of(old)]) != self._own(new):
                raise CorpusStatsError(
                    f"{option('map')} turns {old!r} into {new!r} and {other!r}. Keep one.",
                    flags=["--map"],
                )
        unknown = [name for name in self.names or () if self._match(name) is None]
        if self.is_numbered and not all(map(label_names.is_integer, unknown)):
            raise CorpusStatsError(
                f"The corpus's labels are the bare numbers {listing(self.known)}. Run it again "
                f"with its own {option('label_names')}, or drop them here if the order is the "
                "same.",
                flags=["--label-names"],
            )
        # A model may know labels that this corpus never uses.
        if unknown and {*self.known} - {self.label(name) for name in self.names or ()}:
            raise CorpusStatsError(
                f"{option('label_names')} has {listing(unknown)}, but the corpus's labels are "
                f"{listing(self.known)}. Correct it, or say what each means with {option('map')} "
                "FROM=TO.",
                flags=["--label-names", "--map"],
            )

    def _own(self, name: str) -> str | None:
        """The label that a name is a spelling of."""
        if own := self._spellings.get(label_names.fold(name)) or self._spellings.get(key_of(name)):
            return own
        inferred = label_names.inference_name(name, letters=bool(self.known))
        if not self.known:
            return inferred or name.strip()
        if not self.is_inference or (inferred == NON_ENTAILMENT and {*THREE_WAY} <= {*self.known}):
            return None
        return inferred

    def rule_for(self, name: str) -> str | None:
        """The key of the rule that applies to a name."""
        keys = (key_of(name), label_names.inference_name(name)) if self.rules else ()
        return next((key for key in keys if key in self.mapping), None)

    def _match(self, name: str, rest: bool = True) -> str | None:
        if rule := self.rule_for(name):
            return self._own(self.mapping[rule])
        own = self._own(name)
        if rest and REST in self.mapping and (own is None or self.collapsed(own) not in self.known):
            return self._own(self.mapping[REST])
        return own

    def is_label(self, typed: str) -> bool:
        """Whether a text is just a label, a class's number or the FROM of a rule."""
        return number_of(typed) is not None or self._match(typed, rest=False) is not None

    def model_label(self, typed: str) -> str | None:
        """What the model means, before any collapsing; None if that is no label of the corpus."""
        number = number_of(typed)
        if number is None or self.rule_for(typed):
            return self._match(typed)
        if not self.names:
            return self._match(typed, rest=self.maps_numbers)
        if not 0 <= number < len(self.names):
            return None
        return self._match(self.names[number]) or self.names[number]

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
