"""The views of one split, as findings and pages ask them."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from corpus_stats.schema import KindName
from corpus_stats.workspace import database
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.once import once

_HERE = "corpus = $corpus AND split = $split"
#: Small, and read by many queries.
_COMPUTED_ONCE = (
    "internal.conditionals",
    "internal.cue_rates",
    "internal.comparable_rates",
    "cues",
    "cue_claims",
    "label_shares",
    "model_scores",
    "model_reliance",
    "model_shortcuts",
)
_MEMORY = "700MB"


@dataclass(frozen=True)
class Views:
    """One split of one corpus. In a query, `$here` stands for the condition that picks it."""

    workspace: Path
    manifests: Mapping[str, Manifest]
    connection: database.Connection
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
        sql = sql.replace("$here", _HERE)
        views = database.relations_in(sql)
        database.add_views(self.connection, self.workspace, self.manifests, views, _COMPUTED_ONCE)
        return database.query(self.connection, sql, **self._values(parameters))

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
        return frame.with_columns(pl.col(columns).replace(self._partial())) if columns else frame

    def model_name(self, model: str) -> str:
        return self._partial().get(model, model)

    @once
    def _partial(self) -> dict[str, str]:
        if not self.manifest.models:
            return {}
        partial = self.frame(
            "SELECT model, coverage FROM model_scores WHERE $here AND coverage < 1"
        )
        return {
            model: f"{model} ({min(coverage, 0.999):.1%} answered)"
            for model, coverage in partial.iter_rows()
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


#: A connection that one stage left for the next, under the key of the files that it reads.
_handed_on: dict[str, database.Connection] = {}


@contextmanager
def opened(
    workspace: Path, manifests: Mapping[str, Manifest], hand_on: bool = False
) -> Iterator[Views]:
    """The views of the main split of the first corpus.

    With `hand_on`, whoever opens the same results next finds the views that were computed here.
    """
    name, manifest = next(iter(manifests.items()))
    read = {n: [e for e in m.files if e.table != "findings"] for n, m in manifests.items()}
    key = content_key(str(workspace), read)
    connection = _handed_on.pop(key, None)
    connection = connection or database.connect_to(workspace, manifests, [], memory_limit=_MEMORY)
    with ExitStack() as stack:
        stack.enter_context(connection)
        yield Views(workspace, manifests, connection, name, main_split(manifest))
        if hand_on:
            _handed_on.clear()
            _handed_on[key] = connection
            stack.pop_all()
