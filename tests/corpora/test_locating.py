import pytest

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.errors import CorpusStatsError


def corpus(*premises):
    return "premise,hypothesis,label\n" + "".join(f"{text},B.,neutral\n" for text in premises)


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("snli_1.0_train.csv", "train"),
        ("multinli_1.0_dev_mismatched.txt", "dev_mismatched"),
        ("SICK_trial.txt", "trial"),
        ("validation-00000-of-00001.csv", "validation"),
        ("xnli.Test.ko.tsv", "test"),
        ("test_r2.csv", "test_r2"),
        ("latest_constraints.csv", "data"),
    ],
)
def test_a_files_name_names_its_split(read, name, split):
    assert read(corpus("A."), name)["split"][0] == split


def test_the_flag_beats_the_column_which_beats_the_name(read):
    text = "premise,hypothesis,split\nA.,B.,TEST\nC.,D.,Train\nE.,F.,test\n"
    rows = read(text, "dev.csv").select("split", "pair", "premise").rows()
    assert rows == [("train", 0, "C."), ("test", 0, "A."), ("test", 1, "E.")]
    assert set(read(text, "dev.csv", split="all")["split"]) == {"all"}


def test_numbered_shards_make_one_split_in_their_order(read, save):
    for number in (10, 2, 1):
        save(corpus(f"Shard {number}."), f"set/train_{number}.csv")
    save(corpus("Last."), "set/test/part-0.csv")
    folder = save("Not data.", "set/README.txt").parent
    assert read(folder).select("split", "pair", "premise").rows() == [
        ("train", 0, "Shard 1."),
        ("train", 1, "Shard 2."),
        ("train", 2, "Shard 10."),
        ("test", 0, "Last."),
    ]


def test_a_missing_shard_is_pointed_out(read, caplog):
    read(corpus("A."), "train-00000-of-00002.csv")
    assert "one of 2 shards" in caplog.text


@pytest.mark.parametrize(
    "splits",
    [
        {"train.csv": "train", "test_lay.csv": "test_lay", "test_expert.csv": "test_expert"},
        {"nli-test-id.csv": "test_id", "nli-test-ood.csv": "test_ood", "nli-test.csv": "test"},
        {"heldout.csv": "heldout", "challenge.csv": "challenge"},
        {"de_val.csv": "validation_de", "fr_val.csv": "validation_fr"},
        {"R1/train.csv": "train_R1", "R2/train.csv": "train_R2", "R2/dev.csv": "dev"},
        {"easy/pairs.csv": "easy", "hard/pairs.csv": "hard"},
        {"ood-0-of-1.csv": "ood", "iid-0-of-1.csv": "iid"},
        {"test_lay.csv": "test", "extra.csv": "data"},
    ],
)
def test_any_distinct_names_can_be_splits(read, save, tmp_path, splits):
    for name in splits:
        save(corpus(name), f"set/{name}")
    assert dict(read(tmp_path / "set").select("premise", "split").rows()) == splits


@pytest.mark.parametrize("names", [("a.csv", "a.tsv"), ("train.csv", "train.tsv")])
def test_files_of_one_name_share_a_split_only_by_the_flag(read, refusal, save, names):
    folder, _ = (save(corpus(name), f"set/{name}").parent for name in names)
    assert all(word in refusal(folder) for word in (*names, "--split"))
    assert read(folder, split="train")["premise"].to_list() == list(names)


def test_parallel_files_are_read_once_however_they_are_named(save):
    contents = {"s1.dev": "A b.\n\n", "s2.dev": "C d.\nE f.", "labels.dev": "neutral\ne\n\n"}
    paths = [save(text, f"set/{name}") for name, text in contents.items()]
    for sources in (paths, paths[1:2], [paths[0].parent]):
        assert read_pairs(sources).select("split", "premise", "hypothesis").rows() == [
            ("dev", "A b.", "C d."),
            ("dev", "", "E f."),
        ]


def test_parallel_files_of_unequal_length_are_refused(save, refusal):
    assert "s2.x is not beside it" in refusal("A.\nB.\n", "s1.x")
    assert "s1.x has 2, s2.x has 1" in refusal("C.\n", "s2.x")


def test_a_missing_path_or_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(CorpusStatsError, match="does not exist"):
        read_pairs([tmp_path / "absent.csv"])
    with pytest.raises(CorpusStatsError, match="holds no data file"):
        read_pairs([tmp_path])


def test_two_tables_named_s1_and_s2_are_not_parallel_files(save):
    save(corpus("C."), "s2.csv")
    assert read_pairs([save(corpus("A."), "s1.csv")])["premise"].to_list() == ["A."]


def test_a_linked_subfolder_is_read_and_a_loop_is_not_followed(save, tmp_path):
    save(corpus("A."), "corpus/train.csv")
    save(corpus("B."), "elsewhere/rows.csv")
    (tmp_path / "corpus/test").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "corpus")
    assert read_pairs(["corpus"]).select("split", "premise").rows() == [
        ("train", "A."),
        ("test", "B."),
    ]
