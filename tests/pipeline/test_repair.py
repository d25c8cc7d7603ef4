import html
import json
import math
import random
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

import corpus_stats
from corpus_stats.report.index import heading


@pytest.fixture
def planted(measured, corpus_file, random_rows):
    """The word "planted" is in 60% of the contradictions, and in 8% of the other pairs."""

    def rows(n, seed):
        rng = random.Random(seed)
        return [
            (
                p,
                h + " planted" * (rng.random() < (0.6 if label == "contradiction" else 0.08)),
                label,
            )
            for p, h, label in random_rows(n, seed, weights=(5, 3, 2))
        ]

    train = rows(1500, 0)
    measured(
        corpus_file([*train, ("a", "b", "-")], "train.jsonl"),
        corpus_file(rows(600, 1), "test.jsonl"),
    )
    return train


def odds_ratio(rows):
    cells = Counter()
    for row in rows:
        if row["label"] != "-":
            cells["planted" in row["hypothesis"], row["label"] == "contradiction"] += row.get(
                "weight", 1
            )
    a, b, c, d = (cells[cue, label] + 0.5 for cue in (True, False) for label in (True, False))
    return a * d / b / c


def written(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def cells_after(first, page):
    """The cells of the last table row that starts with this text."""
    text = Path(page).read_text()
    rows = (re.findall(r"<t[dh]\b[^>]*>([^<]*)", row) for row in re.split(r"<tr\b", text))
    return [[html.unescape(c).strip() for c in row[1:]] for row in rows if row[:1] == [first]][-1]


@pytest.mark.slow
def test_both_repairs_weaken_a_planted_word_and_their_proofs_say_by_how_much(cli, planted):
    counts = Counter(label for _, _, label in planted)
    before = odds_ratio({"hypothesis": h, "label": label} for _, h, label in planted)
    said = cli(
        "export", "c", "--subset", "balanced", "--against", "hypothesis", "--output", "b.jsonl"
    ).out
    kept = written("b.jsonl")
    assert Counter(row["label"] for row in kept) == {k: round(n * 0.7) for k, n in counts.items()}
    assert {row["split"] for row in kept} == {"train"}
    assert odds_ratio(kept) < before
    assert "Bits in the hypothesis [weaker]" in said
    page = "reports/c-b-jsonl-proof.html"
    assert heading(Path(page)).kind == "repair"
    assert cells_after("hypothesis:planted", page)[1:3] == [
        f"{before:.2f}",
        f"{odds_ratio(kept):.2f}",
    ]

    said = cli("export", "c", "--weights", "--strength", 1, "--output", "w.jsonl").out
    *weighted, unlabelled = written("w.jsonl")
    weights = [row["weight"] for row in weighted]
    assert (len(weighted), unlabelled["weight"]) == (1500, 0)
    for label, n in counts.items():
        assert sum(row["weight"] for row in weighted if row["label"] == label) == pytest.approx(n)
    assert abs(math.log(odds_ratio(weighted))) < math.log(before) / 2
    assert f"Effective size: {sum(weights) ** 2 / sum(w * w for w in weights):,.0f} pairs" in said
    shown = cells_after("hypothesis:planted", "reports/c-w-jsonl-proof.html")
    assert shown[2] == f"{odds_ratio(weighted):.2f}"


@pytest.mark.slow
def test_the_default_weights_are_the_square_root_and_one_cue_gets_the_full_ones(planted):
    def weights(**options):
        return corpus_stats.export("c", weights=True, **options).frame.filter(pl.col("weight") > 0)

    full, gentle = weights(strength=1), weights()
    root = pl.col("weight").sqrt()
    expected = full.select(root / root.mean().over("label")).to_series()
    assert gentle["weight"].to_list() == pytest.approx(expected.to_list())

    shares = Counter(label for *_, label in planted)
    cells = Counter((h.endswith("planted"), label) for _, h, label in planted)
    sides = Counter(h.endswith("planted") for _, h, _ in planted)
    expected = [
        shares[label] / 1500 / (cells[own := h.endswith("planted"), label] / sides[own])
        for _, h, label in planted
    ]
    assert weights(against="hypothesis:planted")["weight"].to_list() == pytest.approx(expected)
    # The run made no cue of this word, since it says nothing of the label.
    said = corpus_stats.export("c", weights=True, against="hypothesis:w3").summary
    assert any("[no clear difference]" in line and "keep the original" in line for line in said)
    assert not any("counterexamples" in line for line in said)


@pytest.mark.slow
def test_a_word_planted_in_texts_is_found_deleted_and_the_fix_is_advised(cli, corpus_file):
    rng = random.Random(0)

    def reviews(n, rates):
        for i in range(n):
            label = ("good", "bad")[i % 2]
            words = [
                f"{label if rng.random() < 0.7 else 'any'}{rng.randrange(150)}" for _ in range(3)
            ]
            words.insert(1, "Zork") if rng.random() < rates[i % 2] else None
            yield {"text": " ".join(words), "label": label}

    train = [*reviews(600, (0.9, 0.1))]
    others = {"test": (0.5, 0.5), "test_hard": (0.1, 0.9), "dev": (0.9, 0.1)}
    files = [corpus_file([*reviews(400, rates)], f"{name}.jsonl") for name, rates in others.items()]
    said = cli("run", corpus_file(train, "train.jsonl"), *files, "--name", "c").out
    assert "export c --delete-word zork " in said
    assert (
        "no shortcut to aim at" in cli("export", "c", "--weights", "--output", "w.csv", code=2).err
    )
    fix = ("export", "c", "--delete-word", "zork", "--output", "fixed.jsonl")
    said = cli(*fix).out
    assert written("fixed.jsonl") == [r | {"text": r["text"].replace(" Zork", "")} for r in train]
    assert "Verdict [keep it]" in said
    assert "Accuracy on test [gain]" in said
    assert "Accuracy on test_hard [gain]" in said
    assert " dev " not in said
    said = cli(*fix, "--evaluate-on", "dev").out
    assert "Accuracy where hypothesis:zork holds in dev [loss]" in said
    assert "Verdict [keep it]" in said
    assert "'train' is not one" in cli(*fix, "--evaluate-on", "train", code=2).err


def test_no_repair_is_suggested_without_a_shortcut(cli, corpus_file, random_rows):
    assert "- repair [next]" not in cli("run", corpus_file(random_rows(200))).out


def test_counterexamples_and_top_subsets_count_items(measured, corpus_file):
    items = []
    for n in range(120):
        options = [f"a{n}", f"b{n}", f"c{n}"]
        options[(n + (n % 10 == 0)) % 3] += " at length"
        question = " ".join(options) if n < 5 else "Which?"
        items.append({"id": n, "question": question, "choices": options, "answer": n % 3})
    measured(corpus_file(items), top=[5, "10%"], quick=True)

    def ids(subset, **options):
        return corpus_stats.export("c", subset=subset, **options).frame["id"].to_list()

    assert (
        ids("counterexamples")
        == ids("counterexamples", cue="longest_option")
        == [*range(0, 120, 10)]
    )
    assert ids("top_5") == [*range(5)]
    assert len(ids("top_10pct")) == 12


@pytest.mark.slow
def test_a_proof_says_when_nothing_helped_and_names_a_shortcut_that_was_made(
    cli, measured, corpus_file, random_rows
):
    measured(
        corpus_file(
            [(p, f"{h} extra" if i % 3 else h, y) for i, (p, h, y) in enumerate(random_rows(900))]
        )
    )
    said = cli("export", "c", "--subset", "balanced", "--against", "both", "--output", "b.csv").out
    assert "Bits in the hypothesis [no clear change]" in said
    assert "new shortcut" not in said
    assert "[keep it]" not in said
    skewed = "hypothesis NOT LIKE '%extra' OR label = 'neutral'"
    said = cli(
        "export", "c", "--subset", skewed, "--weights", "--against", "cues", "--output", "w.csv"
    ).out
    assert "Bits in the hypothesis [new shortcut]" in said
    assert "did not before: hypothesis:extra for neutral" in said


def test_unleaked_drops_the_kinds_that_are_asked_for(cli, measured, corpus_file, random_rows):
    train, fresh = random_rows(40), [(f"new {i}", f"other {i}", "neutral") for i in range(3)]
    (p, h, label), (shared, *_) = train[1:3]
    test = [train[0], (h, p, label), (shared, "unseen words", label), *fresh]
    measured(corpus_file(train, "train.jsonl"), corpus_file(test, "test.jsonl"))

    def left(*kinds):
        cli(
            "export",
            "c",
            "--subset",
            "unleaked",
            "--output",
            "u.jsonl",
            *(f"--kind={k}" for k in kinds),
        )
        return [(row["premise"], row["hypothesis"], row["label"]) for row in written("u.jsonl")]

    assert left() == test[2:]
    assert left("same_pair") == test[1:]
    assert left("premise") == fresh
    commonest = Counter(label for _, _, label in train).most_common(1)[0][0]
    accuracy = [
        f"{sum(y == commonest for _, _, y in rows) / len(rows):.1%}" for rows in (test, fresh)
    ]
    assert cells_after("majority", "reports/c-u-jsonl-proof.html")[:2] == accuracy


def test_a_small_export_of_train_is_still_the_training_split(
    cli, measured, corpus_file, random_rows
):
    test = corpus_file(random_rows(50, 1), "test.jsonl")
    measured(corpus_file(random_rows(50), "train.jsonl"), test, quick=True)
    cli("export", "c", "--split", "train", "--subset", "pair < 20", "--output", "f.csv")
    assert measured("f.csv", test, name="f", quick=True).outcome.manifest.training_split == "train"


@pytest.mark.slow
def test_a_notebook_gets_the_rows_and_the_documented_trainer_uses_their_weights(root):
    audit = corpus_stats.audit()
    rows = audit.export("weighted.csv", weights=True)
    assert rows["weight"].to_list() == pytest.approx(
        pl.read_csv("weighted.csv")["weight"].to_list()
    )
    assert len(audit.export(subset="suspect", keep=0.1)) == math.ceil(len(rows) / 10)
    with pytest.raises(corpus_stats.CorpusStatsError, match="the nearest is weights"):
        audit.export(weight=True)

    pytest.importorskip("accelerate")
    transformers = pytest.importorskip("transformers")
    labels = {label: i for i, label in enumerate(rows["label"].unique().sort())}
    words = {word: i for i, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"])}
    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=5, num_hidden_layers=1, num_labels=3, **sizes)
    config.label2id = labels
    model = transformers.BertForSequenceClassification(config)
    given = {"model": model, "tokenizer": transformers.BertTokenizer(vocab=words)}
    blocks = re.findall(
        r"```py\n(.*?)```", (root / "docs/repairs.md").read_text("utf-8"), re.DOTALL
    )
    exec(next(block for block in blocks if "Trainer" in block), given)
    trainer, example = given["trainer"], given["examples"][0]
    once, thrice = (
        trainer.compute_loss(
            model.eval().cpu(), trainer.data_collator([example | {"weight": w}])
        ).item()
        for w in (1.0, 3.0)
    )
    assert thrice == pytest.approx(3 * once)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--subset", "balanced"], "without --quick"),
        (["--subset", "suspect"], "without --quick"),
        (["--subset", "unleaked"], "training and test files together"),
        (["--subset", "balanced", "--keep", "70"], "such as 0.7"),
        (["--subset", "balanced", "--keep", "nan"], "such as 0.7"),
        (["--weights", "--strength", "2"], "from 0 to 1"),
        (["--weights", "--against", "cues", "--against", "negation"], "just one of"),
        (["--weights", "--drop", "defects"], "Run the result"),
        (["--evaluate-on", "dev"], "--evaluate-on goes with"),
        (["--shuffle-options"], "have no options"),
        (["--delete-word", "zork"], "has the word 'zork'"),
        (["--keep", "0.5"], "--keep goes with"),
        (["--against", "cues"], "--against goes with"),
        (["--subset", "unleaked", "--kind", "twin"], "near_duplicate"),
        (["--weights", "--layout", "aqua"], "no column"),
        (["--weights", "--relabel", "x.csv"], "--relabel writes the whole"),
    ],
)
def test_a_mistaken_repair_writes_nothing(cli, measured, corpus_file, demo_rows, flags, reason):
    measured(corpus_file(demo_rows[:9]), quick=True)
    assert reason in cli("export", "c", "--output", "out.jsonl", *flags, code=2).err
    assert not Path("out.jsonl").exists()


def test_items_are_kept_or_dropped_whole_in_their_own_layout(
    cli, measured, corpus_file, random_rows
):
    items = []
    for i, (question, right, _) in enumerate(random_rows(90)):
        options = [f"w{i}", f"w{i + 1} w2"]
        options.insert(i % 3, f"{right} surely")
        items.append({"id": f"q{i}", "question": question, "choices": options, "answer": i % 3})
    measured(corpus_file(items))
    assert "63 of 90 items" in cli("export", "c", "--subset", "balanced", "--output", "b.jsonl").out
    kept = written("b.jsonl")
    assert all(item in items for item in kept)
    assert Counter(item["answer"] for item in kept) == {0: 21, 1: 21, 2: 21}
    cli("export", "c", "--subset", "pair = 4", "--output", "one.jsonl")
    assert written("one.jsonl") == [items[1]]
