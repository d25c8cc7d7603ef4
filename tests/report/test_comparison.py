from pathlib import Path


def test_a_shortcut_in_only_one_version_is_named(cli, measured, corpus_file, random_rows):
    rows = random_rows(600)
    marked = [(p, h + " zork" * (label == "neutral"), label) for p, h, label in rows]
    n = sum(label == "neutral" for _, _, label in rows)
    measured(corpus_file(rows, "one.jsonl"), name="clean")
    measured(corpus_file(marked, "two.jsonl"), name="marked")
    measured(corpus_file(rows, "one.jsonl"), name="unsearched", quick=True)
    sentence = f"In marked, 100.0% of {n} pairs with “zork” in the hypothesis are neutral"
    assert f"hypothesis:zork [new]: {sentence}" in cli("compare", "clean", "marked").out
    assert f"hypothesis:zork [gone]: {sentence}" in cli("compare", "marked", "clean").out
    assert "zork" not in cli("compare", "unsearched", "marked").out


def test_one_name_with_two_definitions_is_not_compared(cli, query, measured):
    same = [f"word{i}" for i in range(8)]
    measured("demo", name="a", quick=True, negation_words=[*same, "not"])
    measured("demo", name="b", quick=True, negation_words=[*same, "the"])
    assert "negation [not comparable]" in cli("compare", "a", "b").out
    compared = query("SELECT DISTINCT cue FROM cue_differences ORDER BY cue")
    assert [row["cue"] for row in compared] == ["antonym", "high_overlap"]


def test_a_page_of_the_users_own_is_never_written_over(cli, measured):
    for name in "ab":
        measured("demo", name=name, quick=True)
    Path("reports").mkdir()
    Path("reports/notes.html").write_text("mine")
    assert "left alone" in cli("compare", "a", "b", "--name", "notes", code=2).err
    assert Path("reports/notes.html").read_text() == "mine"


def test_two_samples_of_one_source_do_not_differ(cli, measured, corpus_file, random_rows):
    for seed in range(6):
        # Words that every sample has, so that there are many cues to compare by chance.
        cues = [{"name": f"c{i}", "words": f"w{i}"} for i in range(12)]
        measured(corpus_file(random_rows(150, seed)), name=f"s{seed}", cue=cues)
    said = cli("compare", *(f"s{seed}" for seed in range(6))).out
    assert said.count("no clear difference") == 5
