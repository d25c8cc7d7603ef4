"""Which label each option of a prompt stands for, where the file says which option is right."""

from dataclasses import replace

import polars as pl

from corpus_stats.predictions.naming import Naming
from corpus_stats.predictions.values import Outputs

#: The share of pairs on which targets and gold labels must agree. A few may have been corrected.
_AGREEMENT = 0.98


def named_options(rows: pl.DataFrame, found: Outputs, naming: Naming) -> Naming:
    """`naming`, with names for the options: the user's, their own texts, or their gold labels."""
    if found.targets is None or found.probabilities is None:
        return naming
    both = rows.select("label", target=found.targets.gather(rows["row"])).drop_nulls()
    if not naming.names and not naming.maps_numbers:
        if found.options and all(map(naming.label, found.options)):
            naming = replace(naming, names=found.options)
        elif not naming.rules and (names := _gold_labels(both, found.probabilities.width, naming)):
            naming = replace(naming, names=names)
            options = map(repr, found.options) if found.options else range(len(names))
            meanings = ", ".join(f"{o} is {name}" for o, name in zip(options, names, strict=True))
            found.notes.append(f"By the log's own targets, the option {meanings}.")
    return naming


def _gold_labels(both: pl.DataFrame, count: int, naming: Naming) -> list[str] | None:
    cells = both.group_by("target", "label").len().sort("len", "label")
    best = {target: (label, n) for target, label, n in cells.iter_rows()}
    if not best or sum(n for _, n in best.values()) < _AGREEMENT * both.height:
        return None
    names = {target: label for target, (label, _) in best.items()}
    # In a short run one option may never be right, which leaves it the one label that is left.
    unseen, left = {*range(count)} - names.keys(), {*naming.known} - {*names.values()}
    if len(unseen) == len(left) == 1 and count == len(naming.known):
        names[unseen.pop()] = left.pop()
    return None if unseen else [names[target] for target in range(count)]
