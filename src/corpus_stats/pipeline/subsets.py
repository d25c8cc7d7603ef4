"""The subsets that a query picks: each is a frame of split and pair."""

import math
import re
from collections.abc import Sequence

import duckdb
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs.proof import HARD
from corpus_stats.analyses.review.stage import MODELS_NEEDED, least_likely
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.settings.export import Export
from corpus_stats.workspace import database
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.views import Views

#: How many rows of each split go on a sheet, unless --keep says otherwise.
_SHEET_ROWS = 100
_TOP = """
    SELECT split, pair FROM overlap_ranking JOIN subsets USING (corpus, split)
    WHERE subset = $subset AND rank <= n"""
#: An item ranks by its option of highest overlap.
_TOP_ITEMS = """
    WITH items AS (
        SELECT corpus, split, min(pair) AS pair, min(rank) AS best
        FROM overlap_ranking JOIN stored.groups USING (corpus, split, pair)
        GROUP BY corpus, split, example
    ),
    size AS (SELECT regexp_extract($subset, '^top_([0-9.]+)', 1) AS asked)
    SELECT split, pair FROM items JOIN subsets USING (corpus, split), size
    WHERE subset = $subset
    WINDOW own AS (PARTITION BY split)
    QUALIFY row_number() OVER (own ORDER BY best) <= CASE
        WHEN subset LIKE '%pct'
        THEN greatest(1, round(try_cast(asked AS DOUBLE) / 100 * count(*) OVER own))
        ELSE try_cast(asked AS DOUBLE) END"""
_COUNTEREXAMPLES = "SELECT DISTINCT split, pair FROM counterexamples WHERE cue IN $cues"
#: The items in which a cue singles out one option, and its claim about that option is false.
_MISLED = """
    WITH claims AS (
        SELECT cue, direction FROM option_cues
        WHERE $here AND cue IN $cues AND ($named OR verdict = 'valid')
    )
    SELECT split, any_value(pair) AS pair
    FROM cue_hits JOIN claims USING (cue)
    JOIN overlap_ranking USING (corpus, split, pair)
    JOIN stored.groups USING (corpus, split, pair)
    GROUP BY split, example, cue
    HAVING count(*) = 1
        AND bool_or((label = 'correct') = (direction IS NOT DISTINCT FROM 'against'))"""
#: What a user's condition may look at: each pair, and then the whole example that it is part of.
_ROWS = """
    WITH fired AS (SELECT split, pair, list(cue ORDER BY cue) AS cues FROM cue_hits GROUP BY ALL),
    joined AS (
        SELECT p.*, f.* EXCLUDE (corpus, split, pair), r.rank, coalesce(fired.cues, []) AS cues,
            example, e.gold, part
        FROM pairs AS p
        JOIN pair_features AS f USING (corpus, split, pair)
        JOIN stored.groups USING (corpus, split, pair)
        JOIN (SELECT corpus, split, example, gold FROM stored.examples) AS e
            USING (corpus, split, example)
        LEFT JOIN stored.parts USING (corpus, split, example)
        LEFT JOIN overlap_ranking AS r USING (corpus, split, pair)
        LEFT JOIN fired USING (split, pair)
    )
    SELECT *, {} FROM joined"""
_OF_ONE_PAIR = "cues AS gold_cues"
_OF_OPTIONS = """
    coalesce(flatten(list(cues) FILTER (label = 'correct') OVER (PARTITION BY split, example)), [])
        AS gold_cues,
    list(hypothesis ORDER BY pair) OVER (PARTITION BY split, example) AS options"""
_OUTERMOST = """
    SELECT json_serialize_sql('SELECT ' || ?) ->> '$.statements[0].node.select_list[0].type'"""
_SHEET = """
    $split AS split, row_number() OVER (ORDER BY score DESC, pair) AS rank, {}, label,
    array_to_string(votes, ', ') AS votes, model_votes, suggested, round(score, 3) AS rounded,
    judged_by, NULL::VARCHAR AS verdict"""


def needs_a_full_run(manifest: Manifest, what: str, of: str = "labels") -> CorpusStatsError:
    return CorpusStatsError(
        f"{what} needs {of}, and a run of {manifest.name!r} without {option('quick', True)}."
    )


def has_baselines(manifest: Manifest) -> bool:
    return any(model.name == "hypothesis_only" for model in manifest.models)


def require_baselines(manifest: Manifest, what: str) -> None:
    if not has_baselines(manifest):
        raise needs_a_full_run(manifest, what, "30 or more labelled rows, with two labels")


def by_query(views: Views, request: Export) -> tuple[pl.DataFrame, bool]:
    """The pairs that it picks, and whether the subset is the examples that have none of them."""
    one_pair = kinds.of(views).one_pair
    if request.subset == "hard":
        require_baselines(views.manifest, option("subset", "hard"))
        return views.frame(HARD), False
    if request.subset == "no_shortcut":
        return views.frame("SELECT split, pair FROM no_shortcut"), False
    if request.subset == "counterexamples":
        known = views.frame("SELECT DISTINCT cue FROM cues WHERE available")["cue"]
        if unknown := sorted(set(request.cue) - set(known)):
            raise CorpusStatsError(
                f"There is no cue {listing(unknown)} here. There are {listing(sorted(known), 40)}."
            )
        if one_pair:
            return views.frame(_COUNTEREXAMPLES, cues=list(request.cue or known)), False
        return views.frame(_MISLED, cues=list(request.cue or known), named=bool(request.cue)), False
    if not (top := views.frame(_TOP if one_pair else _TOP_ITEMS, subset=request.subset)).is_empty():
        return top, False
    return _by_condition(views, request.subset)


def _by_condition(views: Views, condition: str) -> tuple[pl.DataFrame, bool]:
    """An item meets a condition if any option does, and so meets NOT (...) if none does."""
    kind = kinds.of(views)
    # A condition may ask any view, in a subquery.
    with database.connect_to(views.workspace, views.manifests) as connection:
        rows = connection.sql(_ROWS.format(_OF_ONE_PAIR if kind.one_pair else _OF_OPTIONS))
        try:
            negated = None if kind.one_pair else _negated(condition)
            picked = database.rows_where(rows, negated or condition).select("split, pair, example")
            found = pl.DataFrame(picked.pl())
        except duckdb.Error as error:
            what = (
                f"{option('subset')} takes all, counterexamples, no_shortcut, hard, balanced, "
                "unleaked, suspect, a top subset's name, or a SQL condition on "
                f"{', '.join(rows.columns[1:])}. As SQL"
            )
            raise database.mistake(error, what) from None
    splits = views.manifest.splits
    every = found.n_unique(["split", "example"]) == sum(split.examples for split in splits)
    if every and len(found) < sum(split.rows for split in splits):
        raise CorpusStatsError(
            f"Every {kind.example} has an {kind.row} that meets {negated or condition}, so the "
            f"condition tells none of them apart. To ask about a whole {kind.example}, use gold, "
            "gold_cues or options, as in \"'longest_option' NOT IN gold_cues\"."
        )
    return found.drop("example"), negated is not None


def _negated(condition: str) -> str | None:
    """What follows NOT, if that negates the whole of the condition."""
    found = re.fullmatch(r"(?is)\s*NOT\b(.+)", condition)
    outermost = duckdb.connect().execute(_OUTERMOST, [condition]).fetchall()
    return found[1].strip() if found and outermost == [("OPERATOR_NOT",)] else None


def suspect(views: Views, splits: Sequence[SplitInfo], keep: float | None) -> pl.DataFrame:
    """The sheet: the top of rows_to_review in each split, with an empty column for verdicts."""
    kind, parts = kinds.of(views), []
    number = "pair" if kind.one_pair else f"example AS {kind.example}"
    texts = [f"{side} AS {name}" for side, name in kind.shown_sides.items()]
    columns = _SHEET.format(", ".join(["pair_id", number, *texts]))
    for split in splits:
        own = views.on(split.name)
        labelled = own.frame("SELECT labelled FROM ledger WHERE $here").item()
        most = _SHEET_ROWS if keep is None else math.ceil(round(keep * labelled, 6))
        parts.append(own.frame(least_likely(kind, columns, most)).rename({"rounded": "score"}))
    if (sheet := pl.concat(parts)).is_empty():
        if kinds.Trait.CLASSES not in kind.traits:
            raise CorpusStatsError(f"{MODELS_NEEDED} Join some, and then export again.")
        error = needs_a_full_run(views.manifest, option("subset", "suspect"))
        raise CorpusStatsError(f"{error} A held-out model with probabilities will also do.")
    return sheet.drop(
        name for name in ("pair_id", "votes", "model_votes") if not sheet[name].count()
    )
