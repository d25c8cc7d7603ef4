"""Sentences built from numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

from corpus_stats.report.blocks import Block, Columns, Finding, Findings, Stack

Row = Mapping[str, Any]

_PHRASES = {
    "antonym": "an antonym across the two sentences",
    "negation": "a negation",
    "high_overlap": "high word overlap",
    "antonym_strict": "directly opposite words",
    "negation_broad": "a negation on one side only",
    "lexical_overlap": "no new word in the hypothesis",
    "subsequence": "a hypothesis cut from the premise",
    "same_words": "the same words on both sides",
    "short_hypothesis": "a short hypothesis",
    "long_hypothesis": "a long hypothesis",
}
_PLACES = {
    "premise": "in the premise",
    "hypothesis": "in the hypothesis",
    "hypothesis_new": "in the hypothesis only",
}
_BADGES = {
    "valid": "ecologically valid",
    "reversed": "points the other way",
    "no clear effect": "no clear effect",
}


def phrase(cue: str) -> str:
    """What follows "pairs with"."""
    side, colon, ngram = cue.partition(":")
    return f"“{ngram}” {_PLACES[side]}" if colon else _PHRASES.get(cue, f"the cue “{cue}”")


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def joined(items: Sequence[str], most: int = 100) -> str:
    shown = [*items[:most], *([f"{len(items) - most} more"] if len(items) > most else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def points(difference: float) -> str:
    return f"{100 * difference:+.1f} points".replace("-", "−")


def verdict(claim: Row) -> Finding:
    """A row of cue_claims, with the cue's unavailable_because, as a finding."""
    cue, outcome = claim["cue"], str(claim["verdict"])
    if outcome == "unavailable":
        sentence = f"It cannot be measured here: {claim['unavailable_because']}."
    elif outcome == "no labels":
        sentence = "This split has no labels to set it against."
    elif outcome == "too few pairs":
        n = claim["n_cue"] or 0
        sentence = (
            f"Of {count(claim['n'], 'pair')}, {n:,} {'has' if n == 1 else 'have'} {phrase(cue)}."
        )
    else:
        only = "only " if outcome == "valid" and claim["direction"] == "against" else ""
        sentence = (
            f"Of {count(claim['n_cue'], 'pair')} with {phrase(cue)}, "
            f"{only}{claim['p_label_given_cue']:.1%} are {claim['target_label']}, "
            f"against {claim['base_rate']:.1%} of all."
        )
    return Finding(_BADGES.get(outcome, outcome), cue, sentence, strong=outcome == "valid")


def error_pattern(cell: Row) -> str:
    """A row of model_reliance, with the control's difference where the cue has a control."""
    text = (
        f"On true {cell['gold']} pairs it says {cell['predicted']} for {cell['k_with']:,} of "
        f"{cell['n_with']:,} with {phrase(cell['cue'])} ({cell['k_with'] / cell['n_with']:.1%}), "
        f"and for {cell['k_without']:,} of {cell['n_without']:,} without "
        f"({cell['k_without'] / cell['n_without']:.1%})."
    )
    if within_control(cell):
        text += (
            " That is not clearly more than the hypothesis-only control "
            f"({points(cell['control'])}), which cannot see the premise."
        )
    return text


def within_control(cell: Row) -> bool:
    return cell["control"] is not None and bool(cell["difference_low"] <= cell["control"])


def lines(blocks: Sequence[Block]) -> list[str]:
    """The findings among some blocks, for a terminal or a Prefect artifact."""
    found: list[str] = []
    for block in blocks:
        if isinstance(block, Columns | Stack):
            found += lines(block.items)
        elif isinstance(block, Findings) and block.items:
            found.append(f"{block.title}:")
            found += [f"- {item.subject} [{item.badge}]: {item.sentence}" for item in block.items]
    return found
