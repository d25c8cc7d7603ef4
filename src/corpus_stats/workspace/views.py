"""The views of one split, as findings and pages ask them."""

import re
import textwrap
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from corpus_stats.schema import KindName
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.once import once
from corpus_stats.workspace.reader import Reader, Remembered

_HERE = "corpus = $corpus AND split = $split"


@dataclass(frozen=True)
class Views:
    """One split of one corpus. In a query, `$here` stands for the condition that picks it."""

    workspace: Path
    manifests: Mapping[str, Manifest]
    reader: Reader
    corpus: str
    split: str

    @property
    def manifest(self) -> Manifest:
        return self.manifests[self.corpus]

    @property
    def kind(self) -> KindName:
        return self.manifest.kind

    @property
    def labels(self) -> list[str]:
        return self.manifest.labels

    @property
    def info(self) -> SplitInfo:
        return next(split for split in self.manifest.splits if split.name == self.split)

    @property
    def language(self) -> str:
        return self.languages()[self.split]

    @once
    def languages(self) -> dict[str, str]:
        """Each split's language."""
        return dict(self.frame("SELECT split, language FROM splits WHERE corpus = $corpus").rows())

    def on(self, split: str) -> "Views":
        return replace(self, split=split)

    def of(self, corpus: str) -> "Views":
        return replace(self, corpus=corpus, split=main_split(self.manifests[corpus]))

    def frame(self, sql: str, **parameters: object) -> pl.DataFrame:
        return self.reader.frame(sql.replace("$here", _HERE), self._values(parameters))

    def rows(self, sql: str, **parameters: object) -> list[dict[str, Any]]:
        return self.frame(sql, **parameters).to_dicts()

    def shown(self, sql: str, **parameters: object) -> str:
        """The query with its values written in, for a reader to copy. The page never runs this."""
        values = self._values(parameters)
        sql = textwrap.dedent(sql).strip().replace("$here", _HERE)
        return re.sub(r"\$(\w+)", lambda found: _literal(values[found[1]]), sql)

    def named(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The frame with each partial model's coverage written beside its name."""
        columns = [name for name in frame.columns if name.lower() in ("model", "other")]
        if not columns:
            return frame
        shown = {model: self.model_name(model) for model in self.partial()}
        return frame.with_columns(pl.col(columns).replace(shown))

    def model_name(self, model: str) -> str:
        return f"{model} ({self.partial()[model]})" if model in self.partial() else model

    @once
    def partial(self) -> dict[str, str]:
        """How much of the split each model answered, for those that left some out."""
        if not self.manifest.models:
            return {}
        partial = self.frame(
            "SELECT model, coverage FROM model_scores WHERE $here AND coverage < 1"
        )
        return {
            model: f"{min(coverage, 0.999):.1%} answered" for model, coverage in partial.iter_rows()
        }

    def _values(self, parameters: Mapping[str, object]) -> dict[str, object]:
        return {"corpus": self.corpus, "split": self.split, **parameters}


def _literal(value: object) -> str:
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value)


def main_split(manifest: Manifest) -> str:
    """The split that a page leads with: the one that a model would learn from."""
    largest = max(manifest.splits, key=lambda split: (split.scored, split.rows))
    return manifest.training_split or largest.name


#: The reader that one stage left for the next.
_handed_on: deque[Reader] = deque(maxlen=1)


@contextmanager
def opened(
    workspace: Path,
    manifests: Mapping[str, Manifest],
    remembered: Remembered | None = None,
    hand_on: bool = False,
) -> Iterator[Views]:
    """The views of the main split of the first corpus.

    With `hand_on`, whoever opens these results next finds the views that were computed here.
    """
    name, manifest = next(iter(manifests.items()))
    reader = Reader(workspace, manifests)
    with suppress(IndexError):
        if (left := _handed_on.pop()).turn_to(workspace, manifests):
            reader = left
    reader.recall(remembered or Remembered())
    with ExitStack() as stack:
        stack.callback(reader.close)
        yield Views(workspace, manifests, reader, name, main_split(manifest))
        if hand_on:
            _handed_on.append(reader)
            stack.pop_all()
