"""Users' cues: settings turned into cues, or refused with their name and the reason."""

from collections.abc import Sequence

import polars as pl

from corpus_stats.cues.cue import Cue, Phrase, phrases_on, word_pairs
from corpus_stats.cues.shard import Shard
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.schema import SIDES, Sides
from corpus_stats.settings.cues import CueSettings
from corpus_stats.text.vocabulary import in_form, vocabulary_frame
from corpus_stats.workspace.cache import content_key

_MOST_LISTED = 8


def side_has(side: str, what: str, sides: Sides) -> str:
    """A cue's definition, in the corpus's own words for its sides."""
    subjects = {
        "premise": f"The {sides.premise}",
        "hypothesis": f"The {sides.hypothesis}",
        "hypothesis_new": f"The {sides.hypothesis}, but not the {sides.premise},",
        "either": "Either sentence",
    }
    return f"{subjects[side]} has {what}."


def phrases_of(texts: Sequence[str], language: str, name: str) -> list[Phrase]:
    """The words of each of a cue's phrases, split as the corpus's texts are."""
    from corpus_stats.text.tokens import tokenise

    found = tokenise(pl.Series(texts, dtype=pl.String), language)
    if not found.ids.lengths.all():
        raise CorpusStatsError(f"Cue {name!r}: one of its words is blank.")
    vocabulary = vocabulary_frame(found.vocabulary)
    tokens = pl.DataFrame({"row": found.ids.rows(), "id": found.ids.values})
    words = in_form(tokens, vocabulary, "word")
    words = words.with_columns(word=vocabulary["word_text"].gather(words["id"]))
    return words.group_by("row", maintain_order=True).agg("word")["word"].to_list()


def _words(shard: Shard, name: str, words: Sequence[str], side: str) -> pl.DataFrame:
    return phrases_on(shard, phrases_of(words, shard.language, name), side, "word")


def _pairs(shard: Shard, name: str, pairs: Sequence[tuple[str, str]]) -> pl.DataFrame:
    ones, others = (phrases_of(texts, shard.language, name) for texts in zip(*pairs, strict=True))
    return word_pairs(shard, list(zip(ones, others, strict=True)))


def _regex(shard: Shard, regex: str, side: str) -> pl.DataFrame:
    from corpus_stats.text.tokens import plain_spelling

    found = []
    for column in (each for each in SIDES if side in (each, "either")):
        texts = shard.texts_once(column)
        frame = texts.select("pair", evidence=plain_spelling(texts["text"]).str.extract_all(regex))
        matches = frame.filter(pl.col("evidence").list.len() > 0).explode("evidence")
        found.append(shard.spread(matches) if column == "premise" else matches)
    return pl.concat(found)


def _sql(shard: Shard, name: str, sql: str) -> pl.DataFrame:
    import duckdb

    from corpus_stats.workspace.database import empty_database, mistake, rows_where

    with empty_database() as connection:
        # The cache would not notice a change in any file that the condition read.
        connection.execute("SET enable_external_access = false")
        try:
            features = connection.from_arrow(shard.table.to_arrow())
            pairs: pl.DataFrame = rows_where(features, sql).select("pair").pl()
        except duckdb.Error as error:
            what = f"Cue {name!r} (its columns are {', '.join(shard.table.columns)})"
            raise mistake(error, what) from None
    return pairs.with_columns(evidence=pl.lit(""))


def _expression(shard: Shard, name: str, expression: pl.Expr) -> pl.DataFrame:
    try:
        fires = shard.table.with_columns(fires=expression)
    except pl.exceptions.PolarsError as error:
        raise CorpusStatsError(f"Cue {name!r}: {str(error).splitlines()[0]}") from None
    if fires["fires"].dtype != pl.Boolean:
        raise CorpusStatsError(f"Cue {name!r} gives {fires['fires'].dtype}, not true or false.")
    _check_one_pair_at_a_time(name, expression, fires)
    return fires.filter("fires").select("pair", evidence=pl.lit(""))


def _check_one_pair_at_a_time(name: str, expression: pl.Expr, fires: pl.DataFrame) -> None:
    """A median or a rank would be taken over each shard, and so be wrong in a large corpus."""
    by_outcome = fires.group_by("fires")
    for row in pl.concat([by_outcome.head(3), by_outcome.tail(3)]).iter_slices(1):
        if row.with_columns(fires=expression)["fires"][0] != row["fires"][0]:
            raise CorpusStatsError(
                f"Cue {name!r} depends on other pairs, as a mean or a rank does, but a cue sees "
                "one pair at a time. Work that value out first, and write it in as a number."
            )


def _listed(items: Sequence[str]) -> str:
    """A long list is cut short. Its hash keeps two lists from sharing a definition."""
    cut = f" (list {content_key(sorted(items))[:8]})" if len(items) > _MOST_LISTED else ""
    return listing(items, most=_MOST_LISTED) + cut


def words_cue(name: str, words: Sequence[str], side: str, sides: Sides) -> Cue:
    definition = side_has(side, ("" if len(words) == 1 else "one of ") + _listed(words), sides)
    options = {"name": name, "words": words, "side": side}
    compares = side == "hypothesis_new"
    return Cue(name, definition, _words, options, "user", compares_sides=compares)


def pairs_cue(name: str, pairs: Sequence[tuple[str, str]]) -> Cue:
    shown = _listed([f"{one}/{other}" for one, other in pairs])
    definition = f"The two sides have the two halves of a pair: {shown}."
    options = {"name": name, "pairs": pairs}
    return Cue(name, definition, _pairs, options, "user", compares_sides=True)


def user_cue(settings: CueSettings, sides: Sides) -> Cue:
    name = settings.name
    if settings.words:
        return words_cue(name, settings.words, settings.side, sides)
    if settings.pairs:
        return pairs_cue(name, settings.pairs)
    if settings.regex:
        _check_regex(name, settings.regex)
        definition = side_has(settings.side, f"a match of {settings.regex}", sides)
        options = {"regex": settings.regex, "side": settings.side}
        return Cue(name, definition, _regex, options, "user")
    if settings.sql:
        return Cue(name, f"SQL: {settings.sql}", _sql, {"name": name, "sql": settings.sql}, "user")
    if not isinstance(settings.expression, pl.Expr):
        raise CorpusStatsError(f"Cue {name!r}: expression must be a Polars expression.")
    definition = f"Polars: {settings.expression}"
    return Cue(
        name, definition, _expression, {"name": name, "expression": settings.expression}, "user"
    )


def _check_regex(name: str, regex: str) -> None:
    try:
        pl.Series([""]).str.contains(regex)
    except pl.exceptions.PolarsError as error:
        reasons = [line for line in str(error).splitlines() if line.startswith("error:")]
        reason = (reasons or [str(error).splitlines()[0]])[0].removeprefix("error: ")
        raise CorpusStatsError(f"Cue {name!r}: bad regular expression: {reason}.") from None
