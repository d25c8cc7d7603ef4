"""Throughput against a mock server that takes 100 ms a reply, with 1 request at a time and 16.

Usage: python benchmarks/served.py [PAIRS]. The tests use the same mock.
"""

import json
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def completion(text, finish="stop", top=None):
    """`top` has the log-probabilities of the likeliest first tokens."""
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": finish,
    }
    if top:
        tokens = [{"token": token, "logprob": logprob} for token, logprob in top.items()]
        choice["logprobs"] = {"content": [tokens[0] | {"top_logprobs": tokens}]}
    return {"choices": [choice], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request |= {"prompt": request["messages"][0]["content"], "headers": self.headers}
        self.server.requests.append(request)
        reply = self.server.answer(request)
        status, body, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        body = completion(body) if isinstance(body, str) else body
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(data)}
        for name, value in (usual | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    """`answer(request)` gives a text, a body, or a status with its body and headers."""

    request_queue_size = 64

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.requests = answer, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, *_):
        """A client that has timed out is gone when its reply is written."""


def main(n):
    import corpus_stats

    server, rates = Mock(lambda _: time.sleep(0.1) or "Yes"), {}
    with tempfile.TemporaryDirectory() as folder:
        path, labels = Path(folder, "pairs.jsonl"), ("entailment", "contradiction")
        rows = [
            {"premise": f"P {i}.", "hypothesis": "H.", "label": labels[i % 2]} for i in range(n)
        ]
        path.write_text("\n".join(map(json.dumps, rows)))
        for concurrency in (64, 1, 16):  # The first only loads the libraries.
            start = time.perf_counter()
            how = {"endpoint": server.url, "concurrency": concurrency}
            corpus_stats.predict("mock", path, workspace=folder, **how)
            rates[concurrency] = n / (time.perf_counter() - start)
    print(f"{rates[1]:.1f} and {rates[16]:.1f} replies a second: {rates[16] / rates[1]:.1f} times")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 480)
