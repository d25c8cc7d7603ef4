import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import platformdirs
import pytest

from corpus_stats.corpora import named
from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.errors import DownloadError
from corpus_stats.pipeline.study_run import planned
from corpus_stats.settings.study import Study, load

SIZES = {"train": 3, "dev": 2, "test": 1}


def official_layout():
    file = io.BytesIO()
    record = {"gold_label": "neutral", "sentence1": "A b.", "sentence2": "C d."}
    with zipfile.ZipFile(file, "w") as archive:
        for name in ("README.txt", ".DS_Store", "Icon\r"):
            archive.writestr(f"snli_1.0/{name}", "Not data.")
        for split, rows in SIZES.items():
            name = f"snli_1.0_{split}"
            archive.writestr(f"snli_1.0/{name}.jsonl", (json.dumps(record) + "\n") * rows)
            lines = [record, *[record.values()] * rows]
            archive.writestr(f"snli_1.0/{name}.txt", "\n".join(map("\t".join, lines)))
            archive.writestr(f"__MACOSX/snli_1.0/._{name}.jsonl", b"\0\5\x16\7")
    return file.getvalue()


@pytest.fixture
def server(tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            self.send_response(server.status)
            self.send_header("Content-Length", str(server.length or len(server.body)))
            self.end_headers()
            self.wfile.write(server.body)

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.body, server.status, server.length, server.requests = official_layout(), 200, 0, 0
    server.cache = tmp_path / "user-cache"
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda _: server.cache)
    monkeypatch.setattr(named, "SNLI_SHA256", hashlib.sha256(server.body).hexdigest())
    monkeypatch.setenv("CORPUS_STATS_SNLI_URL", f"http://127.0.0.1:{server.server_port}/snli.zip")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def sizes():
    return dict(read_pairs(["snli"]).group_by("split").len().rows())


def test_snli_is_downloaded_once_and_each_split_read_once(server):
    assert sizes() == sizes() == SIZES
    assert server.requests == 1


def test_a_damaged_copy_is_downloaded_again(server):
    sizes()
    (server.cache / "snli_1.0.zip").write_bytes(server.body[:-1])
    assert sizes() == SIZES
    assert server.requests == 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"body": b"other"}, "checksum"), ({"status": 404}, "404"), ({"length": 10**6}, "network")],
)
def test_a_broken_download_is_never_kept(server, fault, cause):
    vars(server).update(fault)
    with pytest.raises(DownloadError, match=f"{cause}.*local copy"):
        sizes()
    assert not list(server.cache.iterdir())


def test_without_a_server_the_message_says_how_to_pass_a_copy(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(DownloadError, match=r"network.*give its path, such as snli_1\.0\.zip"):
        sizes()


@pytest.mark.parametrize("name", ["snli", "demo"])
def test_a_local_folder_comes_before_the_corpus_of_that_name(cli, query, corpus_file, name):
    corpus_file([("Mine.", "Mine too.", "neutral")] * 2, f"{name}/train.jsonl")
    cli("run", name, "--quick")
    assert query("SELECT DISTINCT premise FROM pairs") == [{"premise": "Mine."}]


def test_a_study_file_looks_for_the_folder_beside_itself(corpus_file, save):
    folder = corpus_file([("Mine.", "Mine too.", "neutral")], "study/snli/train.jsonl").parent
    file = save('[[corpus]]\nname = "c"\nsources = ["snli", "demo"]\n', "study/study.toml")
    assert load(Study, file).corpus[0].sources == (str(folder), "demo")


def test_no_source_means_the_bundled_demo_whatever_the_folder_holds(corpus_file):
    corpus_file([("Mine.", "Mine too.", "neutral")], "demo/train.jsonl")
    assert planned(None, {}).study.corpus[0].sources == ("demo",)
