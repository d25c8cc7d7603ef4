"""Small corpora of every kind, whose labels and keys are drawn apart from their texts."""

import json
import random

KINDS = ("pairs", "texts", "items")
SIZE = 300
LABELS = {"pairs": ("entailment", "neutral", "contradiction"), "texts": ("positive", "negative")}
PARTS = ("history", "law", "medicine", "physics")
_NOUNS = """man woman child dog teacher doctor crowd farmer cat student driver singer bird nurse
    horse judge cook sailor painter soldier tourist baker pilot clerk dancer miner poet guard"""
_VERBS = """sees carries finds likes opens closes buys sells paints follows builds breaks wins loses
    pushes pulls cleans hides measures remembers forgets watches draws borrows"""
_ADJECTIVES = """old young big small red happy sad tall short quiet loud wet dry heavy light new
    cheap expensive empty full strange bright dark warm cold"""
_THINGS = """ball door book car table letter boat window bridge map basket ladder coat lamp fence
    bottle garden ticket engine mirror drum rope clock bench wagon flag kettle tent"""
_ENDINGS = """outside;in the park;at night;near London;on Monday;with a friend;after 3 hours;
    for $20;in 1984;by the river;again;(or so they say);at the BBC;before lunch;in Paris;all day;
    without help;"by accident";for 15 minutes;half-heartedly"""


def _pick(rng, words, separator=None):
    """By Zipf's law."""
    words = words.split(separator)
    return rng.choices(words, [1 / (rank + 2) for rank in range(len(words))])[0].strip()


def _maybe(rng, share, text):
    return text if rng.random() < share else ""


def _thing(rng):
    article = rng.choice(["the", "the", "a", "some", "every", "no"])
    return f"{article} {_maybe(rng, 0.5, _pick(rng, _ADJECTIVES) + ' ')}{_pick(rng, _THINGS)}"


def sentence(rng):
    text = f"{rng.choice(['the', 'a', 'one', 'that'])} "
    text += f"{_maybe(rng, 0.4, _pick(rng, _ADJECTIVES) + ' ')}{_pick(rng, _NOUNS)} "
    text += f"{_maybe(rng, 0.15, 'never ')}{_pick(rng, _VERBS)} {_thing(rng)}"
    text += _maybe(rng, 0.6, " " + _pick(rng, _ENDINGS, ";"))
    text += _maybe(rng, 0.2, f", but not {_thing(rng)}")
    text = text.capitalize() if rng.random() < 0.05 else text
    first = text[0].upper() if rng.random() < 0.85 else text[0]
    return first + text[1:] + rng.choices([".", "!", "?", ""], [14, 2, 1, 3])[0]


def _options(rng):
    if rng.random() < 0.15:
        return [str(number) for number in rng.sample(range(1, 500), 4)]
    options = {}
    while len(options) < 4:
        text = _thing(rng) + _maybe(rng, 0.4, " " + _pick(rng, _ENDINGS, ";"))
        first = text[0].upper() if rng.random() < 0.25 else text[0]
        options[text] = first + text[1:] + _maybe(rng, 0.2, ".")
    return list(options.values())


def examples(kind, rng, n, group_size=1):
    """Records whose labels mean nothing. A group shares a text, and tends to share a label."""
    labels, records = LABELS.get(kind, range(4)), []
    for number in range(n):
        if number % group_size == 0:
            shared, usual = f"{sentence(rng)} {sentence(rng)}", rng.choice(labels)
        label = usual if rng.random() < 0.5 else rng.choice(labels)
        if kind == "pairs":
            record = {"premise": shared, "hypothesis": sentence(rng), "label": label}
        elif kind == "texts":
            record = {"text": f"{shared} {sentence(rng)}", "label": label}
            record |= {"source": shared} if group_size > 1 else {}
        else:
            record = {"question": sentence(rng), "choices": _options(rng)}
            record |= {"answer": rng.choice("ABCD")}
            record |= {"context": shared} if group_size > 1 else {}
        records.append(record)
    return records


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def null_corpus(kind, seed, folder):
    """The seed's three lowest bits choose two splits, groups and parts. Items always have parts."""
    rng = random.Random(f"{kind} {seed}")
    two_splits, grouped, parts = seed & 1, seed & 2, seed & 4 or kind == "items"
    records = examples(kind, rng, SIZE, 4 if grouped else 1)
    if parts:
        records = [r | {"subject": PARTS[i // 4 % len(PARTS)]} for i, r in enumerate(records)]
    splits = {"train": records[:200], "test": records[200:]} if two_splits else {"test": records}
    sources = [write(folder / f"{split}.jsonl", own) for split, own in splits.items()]
    named = {"text_column": "text", "group_column": "source"} if "source" in records[0] else {}
    return {"sources": sources, **named}
