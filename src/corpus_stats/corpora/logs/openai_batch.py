"""The output of OpenAI's Batch API, for chat completions, completions and responses."""

from collections.abc import Collection, Sequence

from corpus_stats.corpora.logs.sample import Log, Row, Sample, listed, reading

NAME = "the output of OpenAI's Batch API"
_CHOICES, _OUTPUT = "response.body.choices", "response.body.output"


def recognises(names: Collection[str]) -> bool:
    return "custom_id" in names and (_CHOICES in names or _OUTPUT in names)


def read(rows: Sequence[Row], metric: str | None) -> Log:
    samples = []
    for n, row in enumerate(rows):
        with reading(n, "its response is not as the Batch API writes one"):
            replies = _replies(row)
        # `id` is the request's own, and says nothing about the example.
        doc, model = {"custom_id": row["custom_id"]}, row.get("response.body.model", "")
        samples += [
            Sample(n, doc, reply=text, truncated=cut, run=f"choice{index}", model=model)
            for index, (text, cut) in enumerate(replies)
        ] or [Sample(n, doc, failed=True, run="choice0")]
    return Log(samples, [f"{_CHOICES}.0.message.content"])


def _replies(row: Row) -> list[tuple[str, bool]]:
    """Each reply, and whether it hit the token limit. A request that failed has none."""
    if output := listed(row.get(_OUTPUT)):
        parts = [part for item in output if item["type"] == "message" for part in item["content"]]
        cut = row.get("response.body.incomplete_details.reason") == "max_output_tokens"
        return [("".join(str(part.get("text") or "") for part in parts), cut)]
    return [
        (
            str((one["message"]["content"] if "message" in one else one["text"]) or ""),
            one.get("finish_reason") == "length",
        )
        for one in listed(row.get(_CHOICES))
    ]
