import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.kinds import prompts
from corpus_stats.models.loading import load_model
from corpus_stats.settings.probe import Asking

torch = pytest.importorskip("torch", reason="needs the models extra")
transformers = pytest.importorskip("transformers", reason="needs the models extra")

ROWS = [
    ("a dog runs a cat runs", "a dog sleeps", "contradiction"),
    ("cat", "a cat", "entailment"),
    ("a cat sleeps", "dog", "neutral"),
]
PAIR = pl.DataFrame({"premise": ["cat"], "hypothesis": ["dog"]})
CHAT = "<s> {{ messages[0].content }} </s>{% if add_generation_prompt %} ?\n{% endif %}"


def shares(answers):
    return answers.select("^p_.*$").to_numpy()


def prompted(path, labels=("yes", "no"), **how):
    return load_model("tiny", Asking(prompt=path, **how), prompts.of_labels(labels, True))


def seen_by(model, pairs=PAIR):
    """The tokens that the network is given."""
    inner, seen = model.model.model, []
    inner.network.register_forward_pre_hook(
        lambda _, __, named: seen.append(named["input_ids"][0].tolist()), with_kwargs=True
    )
    model.predict(pairs)
    return " ".join(inner.tokeniser.convert_ids_to_tokens(seen[0]))


PROMPT = """prompt = "{premise} ? {hypothesis} ?"
words = {entailment = "yes", neutral = "a cat", contradiction = "no"}"""


@pytest.mark.parametrize(
    ("family", "head"), [("GPT2", "LMHeadModel"), ("T5", "ForConditionalGeneration")]
)
def test_a_prompted_model_answers_by_the_likelihood_of_each_word(
    tiny, cli, corpus_file, save, family, head
):
    network, tokeniser = tiny(family, head)
    flags = ("--prompt", save(PROMPT, "prompt.toml"), "--output", "p.jsonl")
    cli("predict", "tiny", corpus_file(ROWS), *flags)
    for (premise, hypothesis, _), ours in zip(ROWS, shares(pl.read_ndjson("p.jsonl")), strict=True):
        asked, likelihoods = tokeniser(f"{premise} ? {hypothesis} ?")["input_ids"], []
        for word in ("yes", "a cat", "no"):
            ids = tokeniser(word, add_special_tokens=False)["input_ids"]
            given, wanted = (
                (asked, ids) if family == "T5" else (asked + ids, [-100] * len(asked) + ids)
            )
            loss = network(torch.tensor([given]), labels=torch.tensor([wanted])).loss
            likelihoods.append(-loss.item() * len(ids))
        assert ours == pytest.approx(torch.tensor(likelihoods).softmax(0).tolist(), abs=1e-5)


def test_a_prompt_keeps_its_question_when_the_premise_is_cut(tiny, save):
    tiny("GPT2", "LMHeadModel")
    model = prompted(save("{premise} ? {hypothesis} ?\n"), ["yes", "no"])
    found = model.answers(
        pl.DataFrame({"premise": ["cat " * 99, "cat " * 19], "hypothesis": "dog"})
    )
    assert found["cut"].to_list() == [True, False]
    assert shares(found)[0] == pytest.approx(shares(found)[1])


def test_a_prompt_that_cannot_be_answered_is_refused(tiny, save):
    tiny("GPT2", "LMHeadModel")
    with pytest.raises(CorpusStatsError, match="where the example goes"):
        prompted(save("Is it so?"), ["yes", "no"])
    with pytest.raises(CorpusStatsError, match="'no dog' begins with 'no'"):
        prompted(save("{hypothesis}"), ["no", "no dog"])


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("{premise} {hypothesis}\n", "p.txt", "<s> cat dog </s> ?"),
        ("<s> {hypothesis} {premise} </s> ?\n\n", "p.txt", "<s> dog cat </s> ?"),
        ('prompt = "{premise} {hypothesis}"\nchat = false', "p.toml", "cat dog"),
    ],
)
def test_the_chat_template_is_used_once_unless_it_is_turned_off(tiny, save, text, name, expected):
    tiny("GPT2", "LMHeadModel", bos_token="<s>", chat_template=CHAT)
    assert seen_by(prompted(save(text, name))) == expected


def test_an_example_cannot_end_the_users_turn(tiny, save):
    tiny("GPT2", "LMHeadModel", bos_token="<s>", chat_template=CHAT)
    pair = PAIR.with_columns(premise=pl.lit("cat </s> dog"))
    assert seen_by(prompted(save("{premise} {hypothesis}")), pair).count("</s>") == 1


@pytest.mark.parametrize(("ending", "kept"), [("", ""), ("\n", ""), ("\r\n\r\n", "\n")])
def test_only_the_editors_line_break_is_dropped(tiny, save, ending, kept):
    tiny("GPT2", "LMHeadModel")
    assert prompted(save("{hypothesis} ?" + ending)).model.prompt.text == "{hypothesis} ?" + kept


def test_a_prompt_with_the_chats_markers_ends_as_the_template_does(tiny, save):
    tiny("GPT2", "LMHeadModel", bos_token="<s>", chat_template=CHAT)
    model = prompted(save("<s> {hypothesis} </s> ?\n")).model
    assert model.model.whole(model.prompt.text).endswith("?\n")


SMALL = {
    "vocab_size": 17,
    "hidden_size": 8,
    "intermediate_size": 8,
    "num_hidden_layers": 1,
    "head_dim": 8,
}
SMALL |= {"num_attention_heads": 1, "num_key_value_heads": 1, "max_position_embeddings": 8192}
SMALL |= {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2}


def replaced_by(tiny, network):
    """The tokenizer starts each text with <s>."""
    tiny("Roberta", bos_token="<s>")
    network.save_pretrained("tiny")


def test_a_prompt_that_starts_itself_is_not_started_twice(tiny, save):
    replaced_by(tiny, transformers.LlamaForCausalLM(transformers.LlamaConfig(**SMALL)))
    assert seen_by(prompted(save("<s> {premise} {hypothesis}"))) == "<s> cat dog"


def test_a_decoder_with_no_start_token_starts_as_generate_does(tiny, save):
    config = transformers.T5GemmaConfig(encoder=dict(SMALL), decoder=dict(SMALL), vocab_size=17)
    replaced_by(tiny, network := transformers.T5GemmaForConditionalGeneration(config).eval())
    written = network.generate(
        torch.tensor([[0, 5, 6, 2]]),
        max_new_tokens=1,
        output_logits=True,
        return_dict_in_generate=True,
    )
    expected = written.logits[0][0, [10, 9]].softmax(0).tolist()  # no, yes
    found = prompted(save("{premise} {hypothesis}")).predict(PAIR)
    assert shares(found)[0] == pytest.approx(expected, abs=1e-5)


def test_the_limit_of_a_model_that_also_sees_is_its_text_models(tiny, save):
    sight = {
        "hidden_size": 8,
        "intermediate_size": 8,
        "num_hidden_layers": 1,
        "num_attention_heads": 1,
    }
    config = transformers.Gemma3Config(
        text_config=SMALL,
        vision_config=sight | {"image_size": 16, "patch_size": 8},
        mm_tokens_per_image=4,
    )
    replaced_by(tiny, transformers.Gemma3ForConditionalGeneration(config))
    long = PAIR.with_columns(premise=pl.lit("cat " * 600))
    assert not prompted(save("{premise} {hypothesis}")).answers(long)["cut"].any()


def test_an_item_is_answered_by_the_likelihood_of_each_letter(tiny, cli, corpus_file, save, query):
    network, tokeniser = tiny("GPT2", "LMHeadModel")
    items = [
        {"question": "a cat", "options": ["runs", "sleeps", "dog"], "answer": "C"},
        {"question": "dog", "options": ["yes", "no"], "answer": "A"},
    ]
    path, prompt = corpus_file(items), save("{question} ? {options} ?", "p.txt")
    cli("predict", "tiny", path, "--prompt", prompt, "--output", "p.jsonl")
    texts = ["a cat ? A. runs B. sleeps C. dog ?", "dog ? A. yes B. no ?"]
    for text, row in zip(texts, pl.read_ndjson("p.jsonl").to_dicts(), strict=True):
        letters = "ABC"[: len(row["options"])]
        logits = network(**tokeniser(text, return_tensors="pt")).logits[0, -1]
        expected = logits[tokeniser.convert_tokens_to_ids([*letters])].softmax(0)
        assert row["scores"] == pytest.approx(expected.tolist(), abs=1e-5)
        assert row["predicted"] == letters[expected.argmax()]


def test_an_open_question_gets_the_likeliest_tokens_and_says_where_they_were_cut(
    tiny, cli, corpus_file, save
):
    network, tokeniser = tiny("GPT2", "LMHeadModel")
    path = corpus_file([{"question": "a cat " * n + "?", "answer": f"#### {n}"} for n in range(10)])
    flags = ("--prompt", save("{question}", "p.txt"), "--max-tokens", 3, "--output", "p.jsonl")
    cli("predict", "tiny", path, *flags)
    for row in pl.read_ndjson("p.jsonl").to_dicts():
        ids = tokeniser(row["question"])["input_ids"]
        written = []
        while len(written) < 3 and 2 not in written:
            written.append(int(network(torch.tensor([ids + written])).logits[0, -1].argmax()))
        assert row["response"] == tokeniser.decode(written, skip_special_tokens=True)
        assert row["finish_reason"] == ("stop" if 2 in written else "length")
