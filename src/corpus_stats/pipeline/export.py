"""A subset of a corpus, written as a corpus."""

import json
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.formats.writing import write_table
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.schema import ALL, in_label_order
from corpus_stats.workspace import database, store
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.tables import Tables, with_labels

_COUNTEREXAMPLES = "SELECT DISTINCT split, pair FROM counterexamples WHERE cue IN $cues"
_HARD = """
    SELECT split, pair FROM predictions JOIN overlap_ranking USING (corpus, split, pair)
    WHERE model = 'hypothesis_only' AND predicted <> label"""
_TOP = """
    SELECT split, pair FROM overlap_ranking JOIN subsets USING (corpus, split)
    WHERE subset = $subset AND rank <= n"""
#: What a user's condition may look at.
_ROWS = """
    WITH fired AS (SELECT split, pair, list(cue ORDER BY cue) AS cues FROM cue_hits GROUP BY ALL)
    SELECT p.*, f.* EXCLUDE (corpus, split, pair), r.rank, coalesce(fired.cues, []) AS cues
    FROM pairs AS p
    JOIN pair_features AS f USING (corpus, split, pair)
    LEFT JOIN overlap_ranking AS r USING (corpus, split, pair)
    LEFT JOIN fired USING (split, pair)"""
_ROLES = ("pair_id", "premise", "hypothesis", "label", "score", "split")


@dataclass(frozen=True)
class Export:
    corpus: str
    output: Path
    subset: str = ALL
    split: str | None = None
    cues: tuple[str, ...] = ()
    layout: str = "original"
    max_z: float = 8.0
    min_keep: float = 0.65


def export(request: Export, workspace: Path) -> list[str]:
    """Write the file, and say what it holds."""
    manifest = store.read(workspace, request.corpus)
    store.verify(workspace, manifest.name, manifest.files)
    tables, splits = Tables(workspace, manifest.files), _splits(request, manifest)
    pairs = pl.concat(
        with_labels(tables.files("pairs", split.name), tables.file("label_map", split.name))
        .with_columns(split=pl.lit(split.name))
        .collect()
        for split in splits
    )
    chosen, summary = _choose(request, manifest, tables, splits)
    kept = pairs
    if chosen is not None:
        kept = pairs.join(chosen, on=["split", "pair"], how="semi", maintain_order="left")
    if kept.is_empty():
        raise CorpusStatsError(f"No pair is in the subset {request.subset!r}. Nothing was written.")
    if request.layout == "original":
        table = _original_columns(kept, splits)
    else:
        from corpus_stats.corpora.protocol import to_protocol

        sources, scores = request.layout == "aqua", request.layout != "aqua-unscored"
        language = manifest.settings.get("language", "en")
        table = to_protocol(kept, language, sources=sources, scores=scores)
    with guarded(request.output, workspace):
        write_table(table, request.output)
    names = ", ".join(split.name for split in splits)
    wrote = f"Wrote {len(kept):,} of {len(pairs):,} rows ({len(kept) / len(pairs):.1%}) of {names}"
    balance = [f"Labels before: {_balance(pairs)}.", f"Labels after: {_balance(kept)}."]
    return [f"{wrote} to {request.output}.", *balance * bool(manifest.labels), *summary]


def _splits(request: Export, manifest: Manifest) -> list[SplitInfo]:
    # Filtering a test split would change the yardstick, so it has to be asked for.
    name = request.split or (manifest.training_split if request.subset == "filtered" else None)
    splits = [split for split in manifest.splits if name in (None, split.name)]
    if not splits:
        known = listing(split.name for split in manifest.splits)
        raise CorpusStatsError(f"{manifest.name!r} has no split {name!r}. It has {known}.")
    return splits


def _choose(
    request: Export, manifest: Manifest, tables: Tables, splits: list[SplitInfo]
) -> tuple[pl.DataFrame | None, list[str]]:
    """split and pair of the subset, or None for every row; and anything more to say."""
    subset = request.subset
    if request.cues and subset != "counterexamples":
        raise CorpusStatsError("--cue goes with --subset counterexamples.")
    if subset == ALL:
        return None, []
    needs = f"--subset {subset} needs labels, and a run of {manifest.name!r} without --quick."
    if subset == "filtered":
        from corpus_stats.pipeline.filtering import filtered

        if not tables.files("ngrams", splits[0].name):
            raise CorpusStatsError(needs)
        result = filtered(tables, manifest, splits[0].name, request.max_z, request.min_keep)
        return result.pairs.to_frame().with_columns(split=pl.lit(splits[0].name)), result.summary
    if subset == "hard" and not any(model.name == "hypothesis_only" for model in manifest.models):
        raise CorpusStatsError(needs)
    with database.connect_to(tables.workspace, {manifest.name: manifest}) as connection:
        return _by_query(connection, request), []


def _by_query(connection: database.Connection, request: Export) -> pl.DataFrame:
    if request.subset == "hard":
        return database.query(connection, _HARD)
    if request.subset == "counterexamples":
        known = database.query(connection, "SELECT DISTINCT cue FROM cues WHERE available")["cue"]
        if unknown := sorted(set(request.cues) - set(known)):
            raise CorpusStatsError(
                f"There is no cue {listing(unknown)} here. There are {listing(sorted(known), 40)}."
            )
        return database.query(connection, _COUNTEREXAMPLES, cues=list(request.cues or known))
    if not (top := database.query(connection, _TOP, subset=request.subset)).is_empty():
        return top
    rows = connection.sql(_ROWS)
    try:
        return pl.DataFrame(database.rows_where(rows, request.subset).select("split, pair").pl())
    except duckdb.Error as error:
        what = (
            "--subset takes all, counterexamples, hard, filtered, a top subset's name, or a SQL "
            f"condition on {', '.join(rows.columns[1:])}. As SQL"
        )
        raise database.mistake(error, what) from None


def _balance(pairs: pl.DataFrame) -> str:
    counts = dict(pairs["label"].drop_nulls().value_counts().iter_rows())
    total = sum(counts.values())
    return ", ".join(f"{x} {counts[x] / total:.1%}" for x in in_label_order(counts)) or "none"


def _original_columns(pairs: pl.DataFrame, splits: list[SplitInfo]) -> pl.DataFrame:
    """The first file's columns in its order, then any that only later ones have."""
    names: dict[str, str] = {}
    for split in splits:
        names = split.columns | names
    others = [json.loads(text) for text in pairs["metadata"]]
    order = [name for split in splits for name in split.column_order]
    order += dict.fromkeys(key for row in others for key in row)
    columns = {names[role]: pairs[role] for role in _ROLES if role in names}
    present = {key for row in others for key in row}
    columns |= {key: _column([row.get(key) for row in others]) for key in present - columns.keys()}
    frame = pl.DataFrame({n: columns[n] for n in dict.fromkeys([*order, *columns]) if n in columns})
    # A file with no header had only positions for names, which no reader would find again.
    frame = frame.rename({name: role for role, name in names.items() if name.isdigit()})
    if len(splits) > 1 and "split" not in names and "split" not in frame.columns:
        frame = frame.with_columns(pairs["split"])
    return frame


def _column(values: list[object]) -> pl.Series:
    """JSON values under their own type if they share one exactly, else as text."""
    try:
        typed = pl.Series(values)
        if json.dumps(typed.to_list()) == json.dumps(values):
            return typed.cast(pl.String) if typed.dtype == pl.Null else typed
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        pass
    texts = [
        v if v is None or isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values
    ]
    return pl.Series(texts, dtype=pl.String)
