"""The explorer's section: the chosen examples, with their cues, answers and metadata."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import polars as pl

from corpus_stats import kinds
from corpus_stats.kinds import Trait
from corpus_stats.report.blocks import Explorer, Section
from corpus_stats.report.examples import cut, spans_of
from corpus_stats.report.explorer import choice, ngrams
from corpus_stats.report.explorer.catalogue import catalogue, models_of
from corpus_stats.report.explorer.linked import Linked, linked_from
from corpus_stats.report.packing import packed
from corpus_stats.schema import SIDES
from corpus_stats.text.offsets import Span
from corpus_stats.workspace.views import Views

#: With Vega and the tables, this keeps a page under 5 MB.
_MOST_BYTES = 2_900_000
#: A metadata column is a filter if it has few values, and short ones.
_MOST_VALUES, _LONGEST_VALUE, _MOST_FIELDS = 300, 100, 20

#: A row for each pair. `row` is its example's place in the page.
_PAIRS = """
    WITH own AS (
        SELECT corpus, split, row, example, sampled, gold, part, pair AS first,
            unnest(range(pair, pair + n_pairs)) AS pair
        FROM stored.examples JOIN held USING (split, example)
        LEFT JOIN stored.parts USING (corpus, split, example)
        WHERE corpus = $corpus
    )
    SELECT row, split, example, pair, pair - first AS option, sampled, pair_id AS id, part,
        coalesce(premise, '') AS premise, coalesce(hypothesis, '') AS hypothesis, gold, p.score,
        v.pair IS NOT NULL AS outvoted
    FROM own JOIN stored.pairs AS p USING (corpus, split, pair)
    LEFT JOIN (FROM stored.model_votes WHERE score >= 0.5 AND n_voices >= 3) AS v
        USING (corpus, split, pair)
    ORDER BY row, pair"""
_OVERLAP = """
    SELECT row, rank, round(f.overlap, 3) AS overlap
    FROM stored.features AS f JOIN held_pairs USING (split, pair)
    LEFT JOIN stored.ranking USING (corpus, split, pair)
    WHERE corpus = $corpus"""
#: A cue applies to an item only if it singles out one option.
_HITS = """
    SELECT row, "at", option, cue, evidence FROM cue_hits JOIN held_pairs USING (split, pair)
    WHERE corpus = $corpus {} ORDER BY row, cue"""
_SINGLED_OUT = "QUALIFY count(*) OVER (PARTITION BY row, cue) = 1"
_LABELS = """
    SELECT row, model, predicted AS answer, round(confidence, 3) AS confidence,
        round(predicted_score, 4) AS score
    FROM predictions JOIN held_pairs USING (split, pair)
    WHERE corpus = $corpus AND model IN $models
        AND (predicted IS NOT NULL OR predicted_score IS NOT NULL)
    ORDER BY model, row"""
#: A judge whose choice changes with the order has both: in the file's order, and reversed.
_ANSWERS = """
    WITH flips AS (
        SELECT corpus, split, model, item AS example, list(choice ORDER BY swapped) AS flip
        FROM stored.item_choices GROUP BY ALL HAVING count(DISTINCT choice) > 1
    )
    SELECT row, model, coalesce(shortened(answer, 300), unparsed()) AS answer,
        round(credit, 3) AS credit, flip
    FROM answers JOIN held USING (split, example)
    LEFT JOIN flips USING (corpus, split, model, example)
    WHERE corpus = $corpus AND model IN $models
    ORDER BY model, row"""
#: Each with the example, if any, that it is a copy of.
_FLAWS = """
    SELECT row, kind, other_split AS other, other_example AS copied
    FROM (
        SELECT corpus, split, example, kind, other_split, other_example FROM stored.leakage
        UNION ALL
        SELECT corpus, split, example, kind, NULL, other_example FROM stored.defects
    )
    JOIN held USING (split, example)
    WHERE corpus = $corpus ORDER BY row, other, kind"""
_FIELDS = f"""
    WITH entries AS (
        SELECT row, unnest(map_entries(metadata::MAP(VARCHAR, JSON))) AS entry
        FROM pairs JOIN held_pairs USING (split, pair) WHERE corpus = $corpus AND option = 0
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
    "gold answer and a model's. Rare cells are over-represented, so do not read shares off "
    f"the list. Texts over {choice.LONGEST_SAMPLED:,} characters are cut around their evidence."
)


def section(views: Views, others: Sequence[Section]) -> Section:
    """It holds whatever the other sections link to."""
    linked, scale = linked_from(views, others), 1.0
    while True:
        held = choice.chosen(views, linked, scale)
        data = packed(_frames(views, held.with_row_index("row"), linked))
        if len(data) <= _MOST_BYTES:
            break
        scale *= 0.8 * min(1, _MOST_BYTES / len(data))
    sizes = dict(held["split"].value_counts().rows())
    kind = kinds.of(views)
    explorer = Explorer(catalogue(views, sizes), data, _SAMPLING.format(kind.example))
    return Section(kind.nouns["Examples"], [explorer], chapter=kind.nouns["Examples"])


def _frames(views: Views, held: pl.DataFrame, linked: Linked) -> dict[str, pl.DataFrame]:
    """`examples`, and the frames whose rows belong to one of them."""
    kind, splits = kinds.of(views), views.manifest.splits
    pairs = views.frame(_PAIRS, held=held).with_row_index("at")
    held_pairs = pairs["at", "row", "split", "pair", "option"]
    ask = partial(views.frame, held=held, held_pairs=held_pairs)
    hits = ask(_HITS.format("" if kind.one_pair else _SINGLED_OUT))
    with ThreadPoolExecutor(1) as spare:  # Finding the evidence is Python's work, and not DuckDB's.
        marking = spare.submit(_with_spans, views, pairs, hits)
        frames = {"flaws": ask(_FLAWS)}
        if models := sorted({model for split in splits for model in models_of(views, split.name)}):
            sql = _LABELS if Trait.CLASSES in kind.traits else _ANSWERS
            frames["answers"] = ask(sql, models=models)
        if any(set(split.column_order) - set(split.columns.values()) for split in splits):
            frames["fields"] = ask(_FIELDS)
        if linked.ngrams:
            own = pairs.filter(option=0, split=views.split).select("row", "pair")
            frames["ngrams"] = ngrams.holders(views, own, linked.ngrams)
        overlap = ask(_OVERLAP) if Trait.TWO_TEXTS in kind.traits else None
    pairs, hits = marking.result()
    examples = pairs.filter(option=0)
    if overlap is not None:
        examples = examples.join(overlap, on="row", how="left", maintain_order="left")
    if not kind.one_pair:
        frames["options"] = pairs.select("row", text="hypothesis")
        examples = examples.with_columns(hypothesis=pl.lit(""))
    examples = examples.drop("at", "row", "option", "sampled")
    return {"examples": examples, "hits": hits.drop("at"), **frames}


def _with_spans(
    views: Views, pairs: pl.DataFrame, hits: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Hits with each side's spans as start, end, start, end; and pairs with long samples cut."""
    texts = hits.hstack(pairs.select("split", *SIDES)[hits["at"]])
    # Neighbouring splits of one language are tokenised together.
    language = pl.col("split").replace_strict(views.languages(), return_dtype=pl.String)
    found = [
        sides
        for _, own in texts.group_by(language.rle_id().alias("run"), maintain_order=True)
        for sides in spans_of(views.on(own["split"][0]), own)
    ]
    for i, side in enumerate(SIDES):
        spans = [sides[i] for sides in found]
        long = pairs.filter("sampled", pl.col(side).str.len_chars() > choice.LONGEST_SAMPLED)
        if len(long):
            shorter = _shortened(long.select("at", side).rows(), hits["at"].to_list(), spans)
            pairs = pairs.with_columns(pairs[side].clone().scatter(long["at"], shorter))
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
