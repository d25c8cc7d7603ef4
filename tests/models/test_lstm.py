import pytest

torch = pytest.importorskip("torch")

from corpus_stats.models.lstm import BiLstmMax  # noqa: E402


@pytest.mark.parametrize("seed", range(10))
def test_results_and_gradients_equal_those_of_pytorchs_lstm_on_each_unpadded_sentence(seed):
    torch.manual_seed(seed)
    ours, theirs = BiLstmMax(5, 4).double(), torch.nn.LSTM(5, 4, bidirectional=True).double()
    reverse = {f"{name}_reverse": w for name, w in ours.leftward.state_dict().items()}
    theirs.load_state_dict(ours.rightward.state_dict() | reverse)
    table, lengths = torch.randn(9, 5).double(), torch.randint(1, 12, (1 + seed, 1))
    ids = torch.randint(1, 9, (len(lengths), 12)) * (torch.arange(12) < lengths)
    ids = ids[:, : lengths.max()]

    found = ours(table, ids, lengths)
    expected = torch.stack([theirs(table[row[row > 0]])[0].max(dim=0).values for row in ids])
    torch.testing.assert_close(found, expected)

    pull = torch.randn_like(found)
    torch.testing.assert_close(
        torch.autograd.grad(found, list(ours.parameters()), pull),
        torch.autograd.grad(expected, list(theirs.parameters()), pull),
    )
