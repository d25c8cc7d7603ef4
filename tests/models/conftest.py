import pytest

LABELS = dict(enumerate(["entailment", "neutral", "contradiction"]))
SIZES = {
    "GPT2": {"n_embd": 8, "n_layer": 1, "n_head": 1, "n_positions": 24},
    "Roberta": {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    | {"intermediate_size": 8, "max_position_embeddings": 18},
    "Bart": {"d_model": 8, "max_position_embeddings": 24, "init_std": 0.5}
    | {
        f"{half}_{size}": n
        for half in ("encoder", "decoder")
        for size, n in (("layers", 1), ("attention_heads", 1), ("ffn_dim", 8))
    },
    "T5": {"d_model": 8, "d_kv": 8, "d_ff": 8, "num_layers": 1, "num_heads": 1}
    | {"decoder_start_token_id": 1},
}


def save_tiny(family, head="ForSequenceClassification", pad=1, **tokeniser_options):
    """A model of whole words in the folder `tiny`. Gives it and its tokeniser."""
    torch = pytest.importorskip("torch", reason="needs the models extra")
    import tokenizers
    import transformers

    words = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        *"a cat dog sleeps runs yes no ? A B C Yes No".split(),
    ]
    rules = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({word: i for i, word in enumerate(words)}, "<unk>")
    )
    rules.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    if family != "GPT2":
        rules.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokeniser = transformers.PreTrainedTokenizerFast(
        tokenizer_object=rules, eos_token="</s>", unk_token="<unk>", **tokeniser_options
    )
    tokeniser.save_pretrained("tiny")
    torch.manual_seed(0)
    ids = {"vocab_size": len(words), "bos_token_id": 0, "eos_token_id": 2, "pad_token_id": pad}
    config = getattr(transformers, f"{family}Config")(
        **ids, **SIZES[family], id2label=LABELS, initializer_range=0.5
    )
    network = getattr(transformers, family + head)(config).eval()
    network.save_pretrained("tiny")
    return network, tokeniser


@pytest.fixture
def tiny():
    return save_tiny
