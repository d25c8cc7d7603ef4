import random

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def encoder(tmp_path):
    """It knows that the words good0 to good299 are alike, and so are bad0 to bad299."""
    transformers, torch = map(pytest.importorskip, ("transformers", "torch"))
    words = [f"{kind}{n}" for kind in ("good", "bad") for n in range(300)]
    words += ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    model = transformers.BertModel(
        transformers.BertConfig(vocab_size=605, num_hidden_layers=1, **sizes)
    )
    model.embeddings.word_embeddings.weight.data[:300, 0] += 1
    model.save_pretrained(folder := tmp_path / "encoder")
    transformers.BertTokenizer(vocab={w: n for n, w in enumerate(words)}).save_pretrained(folder)
    return str(folder)


def test_embeddings_find_what_words_that_never_recur_cannot(measured, corpus_file, encoder):
    def corpus(flipped):
        rows = [(f"{kind}{n}", kind) for n in range(300) for kind in ("good", "bad")]
        other = {"good": "bad", "bad": "good"}
        return corpus_file(
            {"text": text, "label": other[label] if n in flipped else label}
            for n, (text, label) in enumerate(rows)
        )

    bits = "SELECT bits FROM usable_information WHERE source = 'hypothesis'"
    flipped = set(random.Random(0).sample(range(600), 12))
    assert measured(corpus(flipped))(bits)[0][0] < 0.02
    sql = measured(corpus(flipped), encoder=encoder)
    # A perfect model gets one bit, less the entropy of a 2% chance of a flip.
    assert sql(bits)[0][0] == pytest.approx(0.86, abs=0.05)
    assert {pair for (pair,) in sql("SELECT pair FROM rows_to_review WHERE rank <= 12")} == flipped
    assert any("embed_texts" in job for job in sql.computed)
    assert not any("embed_texts" in job for job in measured(corpus({1}), encoder=encoder).computed)
