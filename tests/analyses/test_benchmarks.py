"""Parts, defects, surface cues and what the shortcuts are worth, where the truth is planted."""

import json
import random
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

import corpus_stats

pytestmark = pytest.mark.slow

SUBJECTS = ("law", "art", "maths", "music")


def quiz(n, seed=0):
    rng = random.Random(seed)

    def words(count):
        return " ".join(
            f"w{chr(97 + rng.randrange(26))}{chr(97 + rng.randrange(8))}" for _ in range(count)
        )

    return [
        {
            "id": f"q{seed}-{item}",
            "question": words(7),
            "choices": [words(rng.randint(2, 6)) for _ in range(4)],
            "answer": rng.randrange(4),
        }
        for item in range(n)
    ]


def marked(items, mark):
    for item in items:
        item["choices"][item["answer"]] = mark(item["choices"][item["answer"]])


def strong(audit):
    return {f.subject: f.sentence for f in audit.findings() if f.strong}


@pytest.mark.parametrize(
    ("cue", "mark"),
    [("leading_space", " {}"), ("has_semicolon", "w;{}"), ("ends_upper_case", "{}X")],
)
def test_a_mark_on_a_quarter_of_the_keys_leads_the_findings(measured, corpus_file, cue, mark):
    items = quiz(400)
    marked(items[::4], mark.format)
    found = measured(corpus_file(items)).findings()[0]
    assert cue in found.text
    assert "is right in 100 of 100 items (100.0%), against 25.0% by chance" in found.sentence


def test_a_rare_stock_option_that_is_always_right_is_found(measured, corpus_file):
    items = quiz(800)
    marked(items[::60], lambda _: "All of the above")
    found = strong(measured(corpus_file(items), quick=True))
    assert "is right in 14 of 14 items" in found["all_of_the_above"]


def test_a_shortcut_of_a_small_split_crosses_the_gate_on_gains(cli, corpus_file):
    items = quiz(40, 1)
    marked(items, " {}".format)
    corpus_file(quiz(200), "train.jsonl"), corpus_file(items, "dev.jsonl")
    study = '[[corpus]]\nname = "c"\nsources = ["train.jsonl", "dev.jsonl"]\n'
    Path("study.toml").write_text(study + "gate.max_cues_gain = 0.1")
    assert "leading_space alone has 0.750 on dev" in cli("run", "study.toml", code=1).err


def test_the_largest_number_is_found_to_be_wrong(measured, corpus_file):
    rng, items = random.Random(1), quiz(200)
    for item in items:
        numbers = rng.sample(range(900, 1100), 4)
        item["choices"] = [f"${number:,}" for number in numbers]
        item["answer"] = rng.choice([n for n in range(4) if numbers[n] < max(numbers)])
    sql = "SELECT n_applicable, n_productive, verdict FROM option_cues WHERE cue = 'largest_number'"
    assert measured(corpus_file(items))(sql) == [(200, 0, "valid")]


def test_a_mark_on_pairs_is_a_cue_for_exports_and_probes(corpus_file, random_rows):
    rows = random_rows(450)
    rows = [
        (p, h + "!" * ((n % 3 == 0 and label == "neutral") or n % 45 == 1), label)
        for n, (p, h, label) in enumerate(rows)
    ]
    audit = corpus_stats.audit(corpus_file(rows), name="c")
    against = audit.export(subset="counterexamples", cue=["ends_exclamation_mark"])
    assert len(against) == sum(h.endswith("!") and label != "neutral" for _, h, label in rows) > 0

    def model(premises, hypotheses):
        return ["neutral" if text.endswith("!") else "contradiction" for text in hypotheses]

    audit.probe(model, "m", edit=["ends_exclamation_mark"], limit=30)
    assert audit.sql("SELECT effect, uses FROM probe_effects").rows() == [(1.0, True)]


def with_a_hidden_shortcut(corpus_file):
    """“indeed” marks the key in law, and a wrong option in the other three, as often."""
    paths = []
    for seed, subject in enumerate(SUBJECTS):
        items = quiz(60, seed)
        for item in items:
            item["choices"][(item["answer"] + (subject != "law")) % 4] += " indeed"
        paths.append(corpus_file(items, f"{subject}_test.jsonl"))
    return paths


def test_files_are_parts_and_a_shortcut_that_the_pool_hides_is_named(measured, corpus_file):
    audit = measured(*with_a_hidden_shortcut(corpus_file))
    assert audit("SELECT split, part, count(*) FROM examples GROUP BY ALL ORDER BY ALL") == [
        ("test", subject, 60) for subject in sorted(SUBJECTS)
    ]
    assert audit("SELECT productivity FROM option_cues WHERE cue = 'option:indeed'") == [(0.25,)]
    assert strong(audit)["option:indeed in law"] == (
        "In law, the one option with “indeed” is right in 60 of 60 items (100.0%), against 25.0% "
        "by chance. Over all the parts, that is 25.0%."
    )
    assert "no shortcut found" not in [finding.badge for finding in audit.findings()]
    sql = "SELECT DISTINCT part FROM no_shortcut JOIN examples USING (example) ORDER BY 1"
    assert audit(sql) == [("art",), ("maths",), ("music",)]


def test_by_none_keeps_the_files_as_splits(measured, corpus_file):
    audit = measured(*with_a_hidden_shortcut(corpus_file), by="none", quick=True)
    assert audit("SELECT count(DISTINCT split), count(part) FROM examples") == [(4, 0)]


def test_an_export_keeps_the_parts_that_files_gave(corpus_file):
    audit = corpus_stats.audit(with_a_hidden_shortcut(corpus_file), name="c", quick=True)
    audit.export("again.jsonl")
    again = corpus_stats.audit("again.jsonl", quick=True)
    sql = "SELECT example_id, part FROM examples ORDER BY ALL"
    assert again.sql(sql).equals(audit.sql(sql))


@pytest.mark.parametrize(("column", "by"), [("genre", None), ("shelf", "Shelf")])
def test_a_genre_of_pairs_has_its_own_shortcut(measured, corpus_file, random_rows, column, by):
    rows = []
    for n, (premise, hypothesis, label) in enumerate(random_rows(900, labels=("yes", "no"))):
        genre = ("news", "fiction")[n % 2]
        has = n % 4 < 2 and label == ("yes" if genre == "news" else "no")
        rows.append(
            {
                "premise": premise,
                "hypothesis": hypothesis.replace(" ", " indeed " if has else " ", 1),
                "label": label,
                column: genre,
            }
        )
    n = sum(r[column] == "news" and "indeed" in r["hypothesis"] for r in rows)
    said = strong(measured(corpus_file(rows), by=by))["hypothesis:indeed in news"]
    assert said.startswith(f"In news, of {n} pairs with “indeed” in the hypothesis, 100.0% are yes")


def test_a_part_column_that_is_a_text_is_refused(cli, corpus_file):
    said = cli("run", corpus_file(quiz(20)), "--by", "question", code=2).err
    assert "--by cannot take it" in said


def test_each_defect_is_listed_with_its_example(measured, corpus_file):
    items = quiz(30)
    items[10] = items[0] | {"id": "copy"}
    turned = items[1]["choices"][::-1]
    items[11] = items[1] | {"id": "turned", "choices": turned, "answer": 3 - items[1]["answer"]}
    items[12] = items[2] | {"id": "rival", "answer": (items[2]["answer"] + 1) % 4}
    items[13] |= {"id": "twice", "choices": ["a cat", "a cat", "a dog", "a hen"], "answer": 2}
    items[14] |= {"id": "padded", "choices": ["a fox", "an owl", "N/A", "N/A"], "answer": 0}
    items[15] |= {"id": "alone", "choices": ["a bee"], "answer": 0}
    items[16] |= {"id": "keyless", "answer": None}
    items[17] |= {"id": "blank", "question": " "}
    items[18] |= {"id": "garbled", "question": "Who’s there?".encode().decode("cp1252")}
    items[19] |= {"id": "control", "question": "Who\x07 rang?"}
    items[20] |= {"id": "fine", "question": "Où est São Tomé? Ça coûte 5 €.\nПривет, 你好"}
    audit = measured(corpus_file(items), quick=True)
    sql = "SELECT example_id, kind, other_example FROM defects JOIN examples USING (example)"
    assert set(audit(sql)) == {
        ("copy", "duplicate", 0),
        ("turned", "duplicate", 1),
        ("rival", "duplicate", 2),
        ("rival", "conflicting_duplicate", 2),
        ("twice", "repeated_option", None),
        ("padded", "padding", None),
        ("alone", "one_option", None),
        ("keyless", "no_key", None),
        ("blank", "empty_text", None),
        ("garbled", "garbled_text", None),
        ("control", "garbled_text", None),
    }
    assert strong(audit)["repeated items"] == (
        "3 of 30 items (10.0%) repeat an earlier item, as copy repeats q0-0. Of those, 2 are word "
        "for word, and 1 has the options in another order. The answer differs in 1, as between "
        "q0-2 and rival."
    )
    assert audit("SELECT duplicated, conflicting FROM ledger") == [(3, 2)]


@pytest.mark.parametrize("seed", range(3))
def test_duplicate_pairs_are_counted_as_a_plain_count_does(
    measured, corpus_file, random_rows, seed
):
    rng, pool = random.Random(seed), random_rows(40, seed)
    rows = [(*rng.choice(pool)[:2], rng.choice(["yes", "no"])) for _ in range(80)]
    first = {row[:2]: row[2] for row in reversed(rows)}
    audit = measured(corpus_file(rows), quick=True, shard_rows=30)
    assert Counter(kind for (kind,) in audit("SELECT kind FROM defects")) == {
        "duplicate": len(rows) - len(first),
        "conflicting_duplicate": sum(first[row[:2]] != row[2] for row in rows),
    }
    assert "repeat an earlier pair" in strong(audit)["repeated pairs"]


def test_gates_limit_duplicates_defects_and_copies_across_parts(cli, corpus_file):
    parts = {subject: quiz(20, seed) for seed, subject in enumerate(SUBJECTS)}
    parts["music"][:5] = parts["art"][:5]
    parts["law"][0]["question"] = ""
    names = [corpus_file(items, f"{name}_test.jsonl").name for name, items in parts.items()]
    gate = "max_duplicates = 0.06\nmax_defects = 0.07\nmax_leakage = 0.2"
    study = f'[[corpus]]\nname = "c"\nsources = {json.dumps(names)}\n[corpus.gate]\n{gate}\n'
    Path("study.toml").write_text(study)
    said = cli("run", "study.toml", code=1)
    assert "the share that repeats an earlier one has 0.062 on test" in said.err
    assert "the share that has a defect has 0.075 on test" in said.err
    assert "the share of art that another part has too has 0.250 on test" in said.err
    assert "Defects [found]: The part art: 25.0% is in music too." in said.out


def test_the_guesser_the_subset_and_the_statement_agree_with_the_plant(cli, query, corpus_file):
    items = quiz(400)
    marked(items[::2], " {}".format)
    cli("run", corpus_file([*items, items[1] | {"id": "copy"}]), "--name", "c")
    (guesser,) = query("SELECT accuracy FROM model_scores WHERE model = 'blind_guesser'")
    assert guesser["accuracy"] == pytest.approx(0.5 + 0.5 * 0.25, abs=0.06)

    cli("export", "c", "--subset", "no_shortcut", "--output", "rest.jsonl")
    assert set(pl.read_ndjson("rest.jsonl")["id"]) == {"copy", *(i["id"] for i in items[1::2])}

    cli("figures", "c", "--output", "paper")
    card = Path("paper/dataset-card.md").read_text("utf-8").replace("\\", "")
    assert "Of the 401 items, 1 has an earlier copy in the same split." in card
    assert "in some split or part, are leading_space." in card
    assert f"gets {guesser['accuracy']:.1%} of held-out items right" in card
    assert "any of these: a copy with another answer in the same split; an empty" in card


def test_mmlu_is_one_split_in_57_parts(measured, data):
    audit = measured(str(data / "benchmarks/mmlu"))
    assert audit("SELECT count(*), count(DISTINCT part) FROM examples") == [(14_042, 57)]
    found = strong(audit) | {f.subject: f.sentence for f in audit.findings()}
    assert "105 are word for word" in found["repeated items"]
    assert (
        "Of its 173 items, 78 (45.1%) are in clinical_knowledge"
        in found["the part college_medicine"]
    )
    assert "right in 62 of 115 items" in found["longest_option in international_law"]


def test_mmlu_pro_gives_its_answers_away_by_a_space(measured, data):
    path = data / "benchmarks/mmlu_pro/model_outputs_Meta-Llama-3_1-70B_5shots.zip"
    found = measured(str(path)).findings()
    assert any("a leading space is right in 473 of 475 items" in f.sentence for f in found[:3])
    assert any("largest number is right in only 29 of 2,943 items" in f.sentence for f in found)
