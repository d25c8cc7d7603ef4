"""Corpora known by name: the bundled demo, and SNLI, which is downloaded once."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from corpus_stats.errors import CorpusStatsError, DownloadError
from corpus_stats.messages import log, progress
from corpus_stats.workspace.files import sha256

SNLI_URL = "https://nlp.stanford.edu/projects/snli/snli_1.0.zip"
SNLI_SHA256 = "afb3d70a5af5d8de0d9d81e2637e0fb8c22d1235c2749d83125ca43dab0dbd3e"
_LOCAL_COPY = "To use a local copy, give its path, such as snli_1.0.zip, and name the corpus snli."


def located(source: str | Path) -> Path:
    if source == "demo":
        return Path(__file__).parents[1] / "data" / "demo"
    return _snli() if source == "snli" else Path(source).expanduser()


class _Bar:
    """Pooch's idea of a progress bar, drawn by ours."""

    def __init__(self, stack: ExitStack) -> None:
        self.total, self._stack = 0, stack
        self._advance: Callable[[float], None] | None = None
        self._over = False

    def update(self, size: int) -> None:
        if self._advance is None:
            bar = progress("Downloading SNLI (MB)", self.total / 1e6 or None)
            self._advance = self._stack.enter_context(bar)
        if not self._over:
            self._advance(size / 1e6)

    def reset(self) -> None:
        self._over = True  # Pooch goes on to count the whole file once more.

    def close(self) -> None:
        self._stack.close()


def _snli() -> Path:
    from platformdirs import user_cache_path

    path = user_cache_path("corpus-stats") / "snli_1.0.zip"
    if path.is_file() and sha256(path) == SNLI_SHA256:
        return path
    import pooch
    import requests

    url = os.environ.get("CORPUS_STATS_SNLI_URL") or SNLI_URL
    log.info("Downloading SNLI from %s to %s", url, path.parent)
    pooch.get_logger().setLevel("ERROR")
    try:
        with ExitStack() as stack:
            download = pooch.HTTPDownloader(progressbar=_Bar(stack), chunk_size=2**16, timeout=30)
            # Pooch renames the file into place only once its checksum is right.
            pooch.retrieve(
                url, f"sha256:{SNLI_SHA256}", path.name, path.parent, downloader=download
            )
    except requests.RequestException as error:
        status = error.response.status_code if error.response is not None else None
        reason = f"the server answered {status}" if status else "the network or the server is down"
        raise DownloadError(f"Cannot download SNLI from {url}: {reason}. {_LOCAL_COPY}") from None
    except ValueError:
        raise DownloadError(
            f"The download from {url} does not have SNLI's checksum, and was deleted. "
            f"Try again. {_LOCAL_COPY}"
        ) from None
    except OSError as error:
        raise CorpusStatsError(
            f"Cannot save SNLI in {path.parent}: {error.strerror or error}. {_LOCAL_COPY}"
        ) from None
    return path
