"""The subsets that a query picks: each is a frame of split and pair."""

import math
from collections.abc import Sequence

import duckdb
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs.proof import COUNTEREXAMPLES, hard
from corpus_stats.analyses.review.stage import caution
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.messages import log
from corpus_stats.settings.export import Export
from corpus_stats.workspace import database
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.views import Views

#: How many rows of each split go on a sheet, unless --keep says otherwise.
_SHEET_ROWS = 100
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
_SUSPECT = """
    SELECT split, rank, pair, pair_id, premise, hypothesis, r.label,
        array_to_string(votes, ', ') AS votes, suggested, round(r.score, 3) AS score, judged_by,
        NULL::VARCHAR AS verdict
    FROM rows_to_review AS r JOIN pairs USING (corpus, split, pair)
    WHERE $here AND rank <= $most
    ORDER BY rank"""


def needs_a_full_run(manifest: Manifest, what: str, of: str = "labels") -> CorpusStatsError:
    again = ", made by this version" if manifest.outdated else ""
    return CorpusStatsError(
        f"{what} needs {of}, and a run of {manifest.name!r} without --quick{again}."
    )


def require_baselines(manifest: Manifest, what: str) -> None:
    if not any(model.name == "hypothesis_only" for model in manifest.models):
        raise needs_a_full_run(manifest, what, "30 or more labelled rows, with two labels")


def by_query(views: Views, request: Export) -> pl.DataFrame:
    if request.subset == "hard":
        require_baselines(views.manifest, "--subset hard")
        return views.frame(hard(views.manifest.kind))
    if request.subset == "counterexamples":
        known = views.frame("SELECT DISTINCT cue FROM cues WHERE available")["cue"]
        if unknown := sorted(set(request.cue) - set(known)):
            raise CorpusStatsError(
                f"There is no cue {listing(unknown)} here. There are {listing(sorted(known), 40)}."
            )
        return views.frame(f"{COUNTEREXAMPLES} WHERE cue IN $cues", cues=list(request.cue or known))
    if not (top := views.frame(_TOP, subset=request.subset)).is_empty():
        return top
    # A condition may ask any view, in a subquery.
    with database.connect_to(views.workspace, views.manifests) as connection:
        rows = connection.sql(_ROWS)
        try:
            picked = database.rows_where(rows, request.subset).select("split, pair")
            return pl.DataFrame(picked.pl())
        except duckdb.Error as error:
            what = (
                "--subset takes all, counterexamples, hard, balanced, filtered, unleaked, suspect, "
                f"a top subset's name, or a SQL condition on {', '.join(rows.columns[1:])}. As SQL"
            )
            raise database.mistake(error, what) from None


def suspect(views: Views, splits: Sequence[SplitInfo], keep: float | None) -> pl.DataFrame:
    """The sheet: the top of rows_to_review in each split, with an empty column for verdicts."""
    parts = []
    for split in splits:
        most = _SHEET_ROWS if keep is None else math.ceil(round(keep * split.labelled, 6))
        parts.append(views.on(split.name).frame(_SUSPECT, most=most))
        if warning := caution(split.name, parts[-1]["judged_by"].unique().sort().to_list()):
            log.warning("%s", warning)
    if (sheet := pl.concat(parts)).is_empty():
        error = needs_a_full_run(views.manifest, "--subset suspect")
        raise CorpusStatsError(f"{error} A joined model with probabilities will also do.")
    sheet = sheet.drop(name for name in ("pair_id", "votes") if not sheet[name].count())
    words = kinds.words(views.manifest.kind)
    if words.premise:
        sheet = sheet.rename({"premise": words.premise})
    return sheet.drop(*["premise"] * (not words.premise)).rename({"hypothesis": words.hypothesis})
