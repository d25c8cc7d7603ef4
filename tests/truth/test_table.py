"""Every kind of corpus in every layout: what is planted is said, and nothing else is."""

import itertools
import random
import re

import pytest

import corpus_stats

KINDS = ("pairs", "texts", "items")
#: The size of each file.
LAYOUTS = {
    "one file": {"test": 300},
    "splits": {"train": 300, "dev": 120, "test": 100},
    "parts": {f"{part}_test": 100 for part in ("art", "law", "maths", "physics")},
    "grouped": {"test": 360},
}
#: The label that the planted word marks.
MARKED = {"pairs": "neutral", "texts": "positive"}
SHORTCUTS = ("cue", "words", "options", "information", "part")
GATE = {"max_z": 4, "max_lift": 1.5}


def table(cases):
    """Each kind with each case."""
    return [(kind, *case) for kind, case in itertools.product(KINDS, cases)]


BY_LAYOUT = table([(layout,) for layout in LAYOUTS])
pytestmark = pytest.mark.slow


@pytest.fixture
def corpus(noise):
    """Records by their file's name."""

    def make(kind, layout, seed=0):
        size = 3 if layout == "grouped" else 1
        return {
            name: noise(kind, n, f"{kind} {name} {seed}", size)
            for name, n in LAYOUTS[layout].items()
        }

    return make


@pytest.fixture
def run(audited):
    def audit(named, name="c", **options):
        if "source" in next(iter(named.values()))[0]:
            options |= {"text_column": "text", "group_column": "source"}
        return audited(named, name, **options)

    return audit


@pytest.fixture
def planted(marked):
    """The word "indeed" in most texts of one label, or in the right option of most items."""

    def plant(kind, records):
        rng = random.Random(0)
        return [
            marked(r) if r.get("label") == MARKED.get(kind) and rng.random() < 0.8 else r
            for r in records
        ]

    return plant


@pytest.mark.parametrize(("kind", "layout"), BY_LAYOUT)
def test_noise_gives_no_finding_and_crosses_no_gate(corpus, run, strong, kind, layout):
    many = {"max_leakage": 0.01} if len(LAYOUTS[layout]) > 1 else {}
    audit = run(corpus(kind, layout), gate=GATE | many)
    assert strong(audit) == []
    assert audit.crossed == []
    assert any("no shortcut found" in line for line in audit.findings) == (kind == "items")


@pytest.mark.parametrize(
    ("kind", "layout", "file"),
    table(
        [
            ("one file", "test"),
            ("grouped", "test"),
            ("splits", "train"),
            ("splits", "dev"),
            ("splits", "test"),
            ("parts", "law_test"),
        ]
    ),
)
def test_a_shortcut_is_named_where_it_is_and_crosses_the_gate(
    corpus, run, planted, marked, strong, kind, layout, file
):
    named, rng = corpus(kind, layout), random.Random(0)
    # In the other parts the word means nothing, so that the pooled figures hide it.
    for part in [name for name in named if layout == "parts" and name != file]:
        named[part] = [
            marked(r, option=rng.choice("ABCD")) if rng.random() < 0.7 else r for r in named[part]
        ]
    named[file] = planted(kind, named[file])
    audit, place = run(named, gate=GATE), file.removesuffix("_test")

    said = [line for line in strong(audit, *SHORTCUTS) if "indeed" in line]
    assert said, audit.findings
    if len(named) > 1:
        assert any(re.search(rf"\b{place}\b", line) for line in said), said
    # Every example that has the word there bears it out.
    n = sum("indeed" in str(record) for record in named[file])
    assert any(re.search(rf"\b{n}\b.*100\.0%", line) for line in said), (n, said)
    assert not any("no shortcut found" in line for line in audit.findings)
    assert len(audit.crossed) == len(GATE), audit.crossed
    assert all(place in line for line in audit.crossed), audit.crossed
    assert all("indeed" in line for line in audit.crossed), audit.crossed


@pytest.mark.parametrize(
    ("kind", "layout", "source", "copy"),
    table(
        [
            ("one file", "test", "test"),
            ("grouped", "test", "test"),
            ("splits", "train", "dev"),
            ("splits", "dev", "test"),
            ("parts", "art_test", "law_test"),
        ]
    ),
)
def test_copies_are_named_and_cross_the_gate(corpus, run, strong, kind, layout, source, copy):
    named = corpus(kind, layout)
    named[copy][-30:] = named[source][:30]
    limit = "max_duplicates" if source == copy else "max_leakage"
    audit = run(named, gate={limit: 0.05})

    places = {source.removesuffix("_test"), copy.removesuffix("_test")} if source != copy else ()
    said = [line for line in strong(audit) if re.search(r"\b30\b", line)]
    assert any(all(place in line for place in places) for line in said), audit.findings
    (crossed,) = audit.crossed
    assert f"{30 / len(named[copy]):.3f}" in crossed
    assert strong(audit, *SHORTCUTS) == []


@pytest.mark.parametrize(("kind", "layout"), BY_LAYOUT)
def test_a_model_is_blamed_only_if_it_follows_the_shortcut(
    corpus, run, marked, strong, null, kind, layout
):
    named, rng = corpus(kind, layout), random.Random(0)
    labels = null.LABELS.get(kind, "ABCD")
    gold, follows = [], []
    for file, records in named.items():
        for i, record in enumerate(records):
            truth = answer = record.get("label") or record["answer"]
            # The word mostly tells the truth, and misleads often enough to show who follows it.
            if kind == "items" and rng.random() < 0.9:
                answer = truth if rng.random() < 0.6 else rng.choice(labels)
                records[i] = marked(record, option=answer)
            elif kind != "items" and rng.random() < (0.9 if truth == MARKED[kind] else 0.35):
                records[i], answer = marked(record), MARKED[kind]
            if file.endswith("test"):
                gold.append(truth)
                follows.append(answer)
    careless = [truth if rng.random() < 0.7 else rng.choice(labels) for truth in gold]

    audit = run(named).join(follows, "follower", split="test")
    audit.join(careless, "careless", split="test")
    (said,) = strong(audit, "model")
    assert re.match(r"follower.* \[(errs with|drawn to) [^]]*indeed", said), said
    right = sum(a == b for a, b in zip(gold, follows, strict=True))
    assert f"{right} of {len(gold)}" in said


@pytest.mark.parametrize(("kind", "layout"), BY_LAYOUT)
def test_a_comparison_mirrors_its_reverse(corpus, run, planted, kind, layout):
    run(corpus(kind, layout, seed=1), "a")
    run({file: planted(kind, own) for file, own in corpus(kind, layout, seed=2).items()}, "b")

    def changes(*names):
        lines = corpus_stats.compare(*names).findings
        return {m.groups() for line in lines if (m := re.match(r"- (.*?) \[(.*?)\]:", line))}

    opposite = {"stronger": "weaker", "weaker": "stronger", "new": "gone", "gone": "new"}
    forth, back = changes("a", "b"), changes("b", "a")
    assert {(subject, opposite.get(badge, badge)) for subject, badge in forth} == back
    assert {badge for subject, badge in forth if "indeed" in subject} == {"new"}


def shuffled(named):
    return {file: random.Random(1).sample(own, len(own)) for file, own in named.items()}


#: The new names sort in another order. An item's labels are the places of its options.
NAMES = {
    "entailment": "zinc",
    "neutral": "iron",
    "contradiction": "tin",
    "positive": "gold",
    "negative": "lead",
}


def renamed(named):
    def rename(record):
        if "label" in record:
            return record | {"label": NAMES[record["label"]]}
        return record | {"answer": "ABCD".index(record["answer"])}

    return {file: [*map(rename, own)] for file, own in named.items()}


def sharded(named):
    return {
        f"{file}-{i:05}-of-00004": own[i * len(own) // 4 : (i + 1) * len(own) // 4]
        for file, own in named.items()
        for i in range(4)
    }


@pytest.mark.parametrize(("kind", "layout"), BY_LAYOUT)
def test_order_names_and_shards_change_no_verdict(corpus, run, planted, strong, kind, layout):
    named = corpus(kind, layout)
    last = [*named][-1]
    named[last] = planted(kind, named[last])

    def verdicts(named, name):
        audit = run(named, name, gate=GATE)
        said = [line.partition("]: ")[0] for line in strong(audit)]
        view = "option_cues WHERE true" if kind == "items" else "cue_claims WHERE subset = 'all'"
        valid = f"SELECT split, cue FROM {view} AND verdict IN ('valid', 'reversed')"
        return sorted(said), sorted(audit.sql(valid).rows()), len(audit.crossed)

    expected = verdicts(named, "plain")
    assert expected[0]
    for change in (shuffled, renamed, sharded):
        assert verdicts(change(named), change.__name__) == expected, change.__name__


def test_a_probed_reliance_crosses_its_gate(corpus, files, cli, tmp_path):
    (source,) = files(**corpus("pairs", "one file"))
    (tmp_path / "wary_model.py").write_text(
        "import re\n\ndef answer(premises, hypotheses):\n"
        '    found = (re.search(r"\\b(no|not|never)\\b|n\'t", text) for text in hypotheses)\n'
        '    return ["contradiction" if one else "neutral" for one in found]\n'
    )
    (tmp_path / "study.toml").write_text(
        f'[[corpus]]\nname = "c"\nsources = "in/{source.name}"\nquick = true\n'
        "gate = {max_probe_effect = 0.2}\n"
        '[[corpus.probe]]\nmodel = "wary_model:answer"\nname = "wary"\nedit = ["negation"]\n'
    )
    result = cli("run", "study.toml", code=1)
    assert re.search(r"wary.*: uses a negation", result.out)
    assert re.search("gate crossed.*max_probe_effect.*negation", result.err)
