import math
import re
import runpy
import socket
import threading
import time
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

pytest.importorskip("openai", reason="needs the served extra")
from corpus_stats.models import served

BENCHMARK = runpy.run_path(Path(__file__).parents[2] / "benchmarks/served.py")
completion, SOON = BENCHMARK["completion"], {"retry-after-ms": 1}
ITEMS = [
    {"id": f"q{n}", "question": f"Which is w{n}?", "answer": "ABC"[n % 3]}
    | {"options": [f"w{n}" if place == n % 3 else f"x{n}{place}" for place in range(3)]}
    for n in range(12)
]


def knows(request):
    return re.search(r"(?m)^([A-C])\. w", request["prompt"])[1]


@pytest.fixture
def server():
    mock = BENCHMARK["Mock"](knows)
    yield mock
    mock.shutdown()
    mock.server_close()


@pytest.fixture
def predict(cli, corpus_file, server):
    def run(*flags, rows=ITEMS, code=0):
        where = ("--endpoint", server.url, "--output", "p.jsonl")
        return cli("predict", "m", corpus_file(rows, "c.jsonl"), *where, *flags, code=code).err

    return run


def written():
    return pl.read_ndjson("p.jsonl")


def test_it_says_what_it_will_ask_and_what_that_took_and_joins(predict, cli, query, server):
    said = predict()
    assert said.index("Sending 12 requests") < said.index("84 tokens of prompts and 24 of replies")
    assert written()["predicted"].to_list() == [item["answer"] for item in ITEMS]
    assert "scores" not in written().columns
    assert {(r["model"], r["temperature"]) for r in server.requests} == {("m", 0)}
    cli("run", "c.jsonl", "--quick")
    cli("join", "c", "p.jsonl")
    assert query("SELECT n, accuracy FROM model_scores") == [{"n": 12, "accuracy": 1}]


def test_a_finished_job_keeps_nothing_since_the_model_may_change(predict, server):
    predict()
    server.answer = lambda request: "B"
    predict()
    assert set(written()["predicted"]) == {"B"}


def test_log_probabilities_are_used_only_if_every_answer_has_them(predict, server):
    top = {"B": math.log(0.5), " B": math.log(0.1), "A": math.log(0.2), "The": math.log(0.2)}
    server.answer = lambda request: completion("B", top=top)
    predict()
    assert written()["scores"][0].to_list() == pytest.approx([0.25, 0.75, 0])
    late = completion("The answer is A", top={"The": -0.1, "B": -3})
    server.answer = lambda r: late if "w3" in r["prompt"] else completion("B", top=top)
    predict()
    assert "scores" not in written().columns and written()["predicted"][3] == "A"


def test_a_server_that_refuses_log_probabilities_is_asked_without(predict, server):
    refusal = 400, {"error": {"message": "logprobs is not supported"}}, {}
    server.answer = lambda request: refusal if "logprobs" in request else knows(request)
    predict("--concurrency", 1)
    assert len(server.requests) == 13 and written()["predicted"].null_count() == 0


@pytest.mark.parametrize(
    "fault",
    [
        (429, {}, SOON),
        (500, b"<html>", SOON),
        completion(""),
        completion(None),
        b"{not json",
        b"",
        {"choices": []},
        {"choices": [{"message": None}]},
    ],
)
def test_a_failed_request_is_asked_again_and_is_never_an_answer(predict, server, fault):
    server.answer = lambda request: fault if "w5" in request["prompt"] else knows(request)
    assert "1 of 12 requests to m failed" in predict(code=2)
    assert not Path("p.jsonl").exists()
    server.requests.clear()
    server.answer = lambda request: fault if len(server.requests) == 1 else knows(request)
    predict()
    assert len(server.requests) == 2
    assert written()["predicted"].to_list() == [item["answer"] for item in ITEMS]


def test_retry_after_is_honoured_and_a_time_out_is_asked_again(predict, server):
    times = []

    def answer(request):
        times.append(time.monotonic())
        if len(times) == 2:
            time.sleep(1)
        return (429, {}, {"Retry-After": 1}) if len(times) == 1 else knows(request)

    server.answer = answer
    predict("--concurrency", 1, "--timeout", 0.5)
    assert times[1] - times[0] >= 1 and len(written()) == 12 and len(times) >= 14


def test_examples_that_always_fail_can_be_left_out(predict, server):
    server.answer = lambda r: knows(r) if "w0" in r["prompt"] else (400, b"too long", {})
    assert "--allow-partial leaves" in predict("--concurrency", 1, code=2)
    assert "too long" in predict("--allow-partial")
    assert written()["pair_id"].to_list() == ["q0"]


def test_a_server_that_always_fails_is_given_up_early(predict, server):
    server.answer = lambda request: (400, b"no", {})
    rows = [item | {"id": n, "question": f"Q{n}?"} for n, item in enumerate(ITEMS * 9)]
    assert "keep failing" in predict("--allow-partial", rows=rows, code=2)
    assert len(server.requests) < 20


def test_a_reply_at_the_token_limit_is_truncated(predict, server, cli, query):
    cut = completion("Let me think", "length")
    server.answer = lambda request: cut if "w5" in request["prompt"] else knows(request)
    assert "token limit cut short: 1 of 12" in predict()
    cli("run", "c.jsonl", "--quick")
    cli("join", "c", "p.jsonl", "--unparsed", "wrong")
    assert query("SELECT example FROM answers WHERE status = 'truncated'") == [{"example": 5}]


def test_requests_run_together(predict, server):
    together = threading.Barrier(12, timeout=20)
    server.answer = lambda request: (together.wait(), knows(request))[1]
    predict("--concurrency", 12)
    assert len(server.requests) == 12


def test_a_killed_job_pays_only_for_the_request_that_was_under_way(
    predict, server, start, corpus_file
):
    stuck = threading.Event()

    def answer(request):
        if len(server.requests) == 8:
            stuck.set()
            time.sleep(2)
        return knows(request)

    server.answer, path = answer, corpus_file(ITEMS, "c.jsonl")
    job = start(
        "predict", "m", path, "--endpoint", server.url, "--concurrency", 1, "--output", "p.jsonl"
    )
    assert stuck.wait(60)
    job.kill()
    assert "already replied to 7 of the 12" in predict()
    assert sorted(Counter(r["prompt"] for r in server.requests).values()) == [1] * 11 + [2]


def test_openais_secrets_go_nowhere_else_and_no_key_is_kept_or_shown(predict, server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "sk-secret-1")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gate: sk-secret-1")
    predict()
    assert not any(
        re.search("secret|(?i:authorization)", str(r["headers"])) for r in server.requests
    )

    def echo(request):
        key = request["headers"]["Authorization"]
        return (401, {"error": {"message": key}}, {}) if "w11" in request["prompt"] else f"A {key}"

    server.answer = echo
    said = predict("--api-key-env", "OPENAI_API_KEY", "--concurrency", 1, code=2)
    assert server.requests[-1]["headers"]["Authorization"] == "Bearer sk-secret-1"
    said += predict("--api-key-env", "sk-secret-1", code=2)
    files = [path.read_bytes() for path in Path(".corpus-stats").rglob("*.json")]
    assert len(files) == 11 and "secret" not in said and b"secret" not in b"".join(files)


@pytest.mark.parametrize(
    ("address", "own"),
    [
        ("https://api.openai.com/v1", True),
        ("https://eu.api.openai.com/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://notapi.openai.com/v1", False),
        ("https://example.org/api.openai.com", False),
    ],
)
def test_which_addresses_are_openais_own(address, own):
    assert served.is_openai(address) == own


def test_a_redirect_is_not_followed(predict, server):
    server.answer = lambda request: (307, b"", {"Location": f"{server.url}/elsewhere"})
    assert "status 307" in predict("--concurrency", 1, code=2)
    assert len(server.requests) == 1


def test_a_judge_is_asked_in_both_orders(predict, server, cli, query):
    rows = [
        {"prompt": f"Say {n}.", "chosen": f"good {n}", "rejected": f"bad {n}"} for n in range(12)
    ]
    fair = lambda prompt: "A" if "Reply A:\ngood" in prompt else "B"  # noqa: E731
    server.answer = lambda r: "A" if re.match(r"Say [0-2]\.", r["prompt"]) else fair(r["prompt"])
    predict(rows=rows)
    cli("run", "c.jsonl", "--quick")
    cli("join", "c", "p.jsonl")
    found = query("SELECT accuracy, n_flips, n_first_twice FROM model_item_scores")
    assert found == [{"accuracy": 10.5 / 12, "n_flips": 3, "n_first_twice": 3}]


def test_a_key_that_always_comes_first_is_no_gift_to_a_model_that_says_a(predict, server):
    rows = [{"question": f"Q{n}?", "options": ["w", "x", "y"], "answer": "A"} for n in range(60)]
    server.answer = lambda request: "A"
    predict(rows=rows)
    assert 10 <= (written()["predicted"] == "A").sum() <= 30
    server.answer = knows
    predict(rows=rows)
    assert set(written()["predicted"]) == {"A"}


@pytest.mark.parametrize(
    ("row", "labels", "reply", "expected"),
    [
        (
            {"premise": "P", "hypothesis": "H"},
            ("entailment", "neutral", "contradiction"),
            "Maybe.",
            "neutral",
        ),
        (
            {"premise": "P", "hypothesis": "H"},
            ("entailment", "not_entailment"),
            "no",
            "non-entailment",
        ),
        ({"text": "T"}, ("good", "bad"), "**Bad**", "bad"),
        ({"text": "T"}, ("good", "bad"), "Neither good nor bad", None),
    ],
)
def test_pairs_and_texts_have_default_prompts(predict, server, row, labels, reply, expected):
    server.answer = lambda request: reply
    predict(rows=[row | {"label": label} for label in labels])
    assert set(written()["predicted"]) == {expected}
    assert all(text in server.requests[0]["prompt"] for text in row.values())


@pytest.mark.slow
def test_a_real_server_replies_as_the_model_does_here(cli, corpus_file):
    pytest.importorskip("transformers", reason="needs the models extra")
    import subprocess
    import sys

    import huggingface_hub
    import requests

    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    if not huggingface_hub.try_to_load_from_cache(name, "model.safetensors"):
        pytest.skip(f"needs {name} in Hugging Face's cache: .ci/run downloads it")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", name, "--device", "cpu"]
    command += ["--dtype", "float32", "--host", "127.0.0.1", "--port", str(port)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        process = subprocess.Popen(command)
        try:
            for _ in range(300):
                try:
                    requests.get(f"http://127.0.0.1:{port}/health", timeout=5)
                    break
                except requests.RequestException:
                    time.sleep(1)
            asked = ("predict", name, corpus_file(ITEMS[:4]), "--max-tokens", 4, "--output")
            cli(*asked, "served.jsonl", "--endpoint", f"http://127.0.0.1:{port}")
            cli(*asked, "local.jsonl", "--generate")
        finally:
            process.kill()
            process.wait()
    there, here = (pl.read_ndjson(f"{where}.jsonl") for where in ("served", "local"))
    assert len(there) == 4 and there["response"].equals(here["response"])
