"""The names of splits, from the names of files and from the cells of a split column."""

import re
from collections import Counter
from collections.abc import Sequence

DEFAULT_SPLIT = "data"
_SPLITS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development"), "dev"),
    **dict.fromkeys(("validation", "valid", "val"), "validation"),
    "trial": "trial",
    **dict.fromkeys(("test", "testing"), "test"),
    **dict.fromkeys(("eval", "evaluation"), "evaluation"),
}
LANGUAGE_PAIR = re.compile(r"\s*([a-z]{2,3})\s*[-‐‑–—]\s*([a-z]{2,3})\s*")
_QUALIFIER = re.compile(r"(mis)?matched|hard|easy|r\d")


def split_named(text: str) -> str | None:
    """The split that a name such as `multinli_1.0_dev_matched` speaks of."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    words = re.findall(r"\br\d\b|(?<=_)r\d\b|[^\W\d_]+", spaced)
    places = [place for place, word in enumerate(words) if word in _SPLITS]
    # "eval" names a split only where nothing else does, as in `eval_test`.
    places = [place for place in places if _SPLITS[words[place]] != "evaluation"] or places
    if not places:
        return None
    after = words[places[-1] + 1 : places[-1] + 2]
    return "_".join([_SPLITS[words[places[-1]]], *filter(_QUALIFIER.fullmatch, after)])


def split_value(cell: str) -> str:
    """The split that a cell of a split column names."""
    if languages := LANGUAGE_PAIR.fullmatch(cell):
        return "-".join(languages.groups())
    return _SPLITS.get(cell.strip().lower(), cell.strip())


def is_split(name: str) -> bool:
    return name.lower() in _SPLITS


def is_test(split: str) -> bool:
    return (split_named(split) or "").partition("_")[0] == "test"


def split_order(name: str) -> tuple[int, str]:
    usual = list(dict.fromkeys(_SPLITS.values()))
    kind = name.partition("_")[0]
    return usual.index(kind) if kind in usual else len(usual), name


def told_apart(paths: Sequence[str], splits: Sequence[str | None]) -> list[str]:
    """A split's name for each file. Those that would share one add what their paths differ in."""
    names = [split or DEFAULT_SPLIT for split in splits]
    for shared in [name for name, count in Counter(names).items() if count > 1]:
        own = {n: re.split(r"[/\\]", paths[n]) for n, name in enumerate(names) if name == shared}
        if len({steps[-1] for steps in own.values()}) == len(own):
            telling = {n: steps[-1] for n, steps in own.items()}
        else:
            telling = {n: "_".join(steps) for n, steps in _unshared(own).items()}
        if shared != DEFAULT_SPLIT:
            words = _unshared({n: re.findall(r"[^\W_]+", text) for n, text in telling.items()})
            for n, rest in words.items():
                rest = [w for w in rest if _SPLITS.get(w.lower(), w) not in shared.split("_")]
                telling[n] = "_".join([shared, *rest])
        for n, name in telling.items():
            names[n] = name or shared
    return names


def _unshared(lists: dict[int, list[str]]) -> dict[int, list[str]]:
    """Each list without the items with which all of them start, or end."""
    for end in (0, -1):
        while all(lists.values()) and len({items[end] for items in lists.values()}) == 1:
            lists = {n: items[:-1] if end else items[1:] for n, items in lists.items()}
    return lists
