"""The explorer's section: the chosen pairs, with their cues, answers and metadata."""

from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from corpus_stats import kinds
from corpus_stats.report.blocks import Explorer, Section
from corpus_stats.report.examples import cut, spans_of
from corpus_stats.report.explorer import choice
from corpus_stats.report.explorer.catalogue import catalogue, models_of
from corpus_stats.report.finding import Finding
from corpus_stats.report.packing import packed
from corpus_stats.schema import SIDES
from corpus_stats.text.offsets import Span
from corpus_stats.workspace.views import Views

#: With Vega and the tables, this keeps a page under 5 MB.
_MOST_BYTES = 2_900_000
#: A metadata column is a filter if it has few values, and short ones.
_MOST_VALUES, _LONGEST_VALUE, _MOST_FIELDS = 300, 100, 20

_PAIRS = """
    SELECT row, split, pair, sampled, pair_id AS id, coalesce(premise, '') AS premise,
        coalesce(hypothesis, '') AS hypothesis, label AS gold, score
    FROM pairs JOIN held USING (split, pair) WHERE corpus = $corpus ORDER BY row"""
_RANKS = """
    SELECT row, rank FROM overlap_ranking JOIN held USING (split, pair) WHERE corpus = $corpus"""
_HITS = """
    SELECT row, cue, evidence FROM cue_hits JOIN held USING (split, pair)
    WHERE corpus = $corpus ORDER BY row, cue"""
_ANSWERS = """
    SELECT row, model, predicted AS answer, round(confidence, 3) AS confidence,
        round(predicted_score, 4) AS score
    FROM predictions JOIN held USING (split, pair)
    WHERE corpus = $corpus AND model IN $models
        AND (predicted IS NOT NULL OR predicted_score IS NOT NULL)
    ORDER BY model, row"""
_LEAKS = """
    SELECT row, kind, other_split AS other, other_pair FROM leakage JOIN held USING (split, pair)
    WHERE corpus = $corpus ORDER BY row, other, kind"""
_FIELDS = f"""
    WITH entries AS (
        SELECT row, unnest(map_entries(metadata::MAP(VARCHAR, JSON))) AS entry
        FROM pairs JOIN held USING (split, pair) WHERE corpus = $corpus
    ),
    fields AS MATERIALIZED (
        SELECT row, entry.key AS field, (entry.value ->> '$')[:{_LONGEST_VALUE + 1}] AS value
        FROM entries WHERE json_type(entry.value) NOT IN ('ARRAY', 'OBJECT', 'NULL')
    )
    SELECT * FROM fields
    WHERE field IN (
        SELECT field FROM fields GROUP BY field
        HAVING count(DISTINCT value) <= {_MOST_VALUES} AND max(length(value)) <= {_LONGEST_VALUE}
        ORDER BY count(DISTINCT value) = 1, count(DISTINCT value), field LIMIT {_MOST_FIELDS}
    )
    ORDER BY field, row"""
_SAMPLING = (
    "To keep it small, the page holds every {} of each cell of up to "
    f"{choice.SMALL_CELL} that a finding cites, up to {choice.OF_A_CITED_CELL} of a larger one, "
    f"and up to {choice.OF_ANY_CELL} of any other, as far as there is room. A cell is a cue, a "
    "gold label and a model's answer. Rare cells are over-represented, so do not read shares off "
    f"the list. Texts over {choice.LONGEST_SAMPLED:,} characters are cut around their evidence."
)


def section(views: Views, findings: Sequence[Finding]) -> Section:
    scale = 1.0
    while True:
        held = choice.chosen(views, findings, scale)
        data = packed(_frames(views, held.with_row_index("row")))
        if len(data) <= _MOST_BYTES:
            break
        scale *= 0.8 * min(1, _MOST_BYTES / len(data))
    sizes = dict(held["split"].value_counts().rows())
    kind = kinds.of(views)
    explorer = Explorer(catalogue(views, sizes), data, _SAMPLING.format(kind.row))
    return Section(kind.nouns["Pairs"], [explorer])


def _frames(views: Views, held: pl.DataFrame) -> dict[str, pl.DataFrame]:
    views.connection.register("held", held.to_arrow())
    splits = views.manifest.splits
    pairs = views.frame(_PAIRS).join(
        views.frame(_RANKS), on="row", how="left", maintain_order="left"
    )
    pairs, hits = _with_spans(views, pairs, views.frame(_HITS))
    frames = {"pairs": pairs.drop("row", "sampled"), "hits": hits}
    if models := sorted({model for split in splits for model in models_of(views, split.name)}):
        frames["answers"] = views.frame(_ANSWERS, models=models)
    if any(set(split.column_order) - set(split.columns.values()) for split in splits):
        frames["fields"] = views.frame(_FIELDS)
    if views.manifest.has("leakage"):
        frames["leaks"] = views.frame(_LEAKS)
    return frames


def _with_spans(
    views: Views, pairs: pl.DataFrame, hits: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Hits with each side's spans as start, end, start, end; and pairs with long samples cut."""
    texts = hits.hstack(pairs.select("split", *SIDES)[hits["row"]])
    found = [
        sides
        for (split,), own in texts.group_by("split", maintain_order=True)
        for sides in spans_of(views.on(str(split)), own)
    ]
    for i, side in enumerate(SIDES):
        spans = [sides[i] for sides in found]
        long = pairs.filter("sampled", pl.col(side).str.len_chars() > choice.LONGEST_SAMPLED)
        if len(long):
            shorter = _shortened(long.select("row", side).rows(), hits["row"].to_list(), spans)
            pairs = pairs.with_columns(pairs[side].clone().scatter(long["row"], shorter))
        edges = [",".join(f"{start},{end}" for start, end in own) for own in spans]
        hits = hits.with_columns(pl.Series(side, edges, pl.String))
    return pairs, hits


def _shortened(texts: list[tuple[int, str]], rows: list[int], spans: list[list[Span]]) -> list[str]:
    """Each text, cut around its evidence. `spans`, which belong to `rows`, are moved to match."""
    hits_of = defaultdict(list)
    for hit, row in enumerate(rows):
        hits_of[row].append(hit)
    shorter = []
    for row, text in texts:
        # Every cue's first span comes before any cue's second.
        every = sorted(
            (n, len(spans[h]), h, s) for h in hits_of[row] for n, s in enumerate(spans[h])
        )
        kept, moved = cut(text, [span for *_, span in every], choice.LONGEST_SAMPLED)
        shorter.append(kept)
        for hit in hits_of[row]:
            spans[hit] = []
        for (*_, hit, _), span in zip(every, moved, strict=True):
            spans[hit] += [span] if span else []
    return shorter
