"""For a file of an unknown layout, a `--select` query that the user can start from."""

import polars as pl

from corpus_stats.formats import columns, selecting

_SAMPLE_ROWS = 200


def advice(frame: pl.DataFrame, of_items: bool = False) -> str:
    """A sentence with the query. Its columns are a first guess, which is why it is not run."""
    return (
        f"To reshape the file, start from {selecting.advice(_query(frame, of_items))}, and check "
        "each column."
        + " unnest() turns a list of records into rows."
        * any(cells.head(1).str.contains(r"^\[\s*\{").any() for cells in frame)
    )


def _query(frame: pl.DataFrame, of_items: bool) -> str:
    sample = frame.head(_SAMPLE_ROWS).fill_null("")
    names = columns.filled(sample, sample.columns)
    lists = [name for name in names if sample[name].str.starts_with("[").all()]
    plain = [name for name in names if name not in lists]
    by_length = sorted(plain, key=lambda name: -int(sample[name].str.len_chars().sum()))
    texts = [name for name in by_length if sample[name].str.contains(r"\S\s+\S|\p{Han}").any()]
    sql = {name: selecting.in_sql(name, frame.columns) for name in names}
    if (of_items or (lists and not texts[1:])) and plain:
        written = columns.find(plain, ["options", "choices"])
        asked = next((name for name in by_length if name != written), plain[0])
        if lists or written:
            used = [asked, *lists[:1]] if lists else [asked, written or ""]
            mark = max(
                "|;,", key=lambda mark: sample[used[1]].str.count_matches(mark, literal=True).sum()
            )
            options = sql[used[1]] if lists else f"string_split({sql[used[1]]}, '{mark}')"
        else:
            used = [asked, *(name for name in plain if name in by_length[1:3])]
            options = f"[{', '.join(sql[name] for name in used[1:])}]"
        chosen, last = [f"{sql[asked]} AS question", f"{options} AS options"], "answer"
    else:
        used = [name for name in plain if name in (texts or by_length)[:2]]
        roles = ("premise", "hypothesis") if used[1:] else ("text",)
        chosen = [f"{sql[name]} AS {role}" for name, role in zip(used, roles, strict=False)]
        last = "label"
    if rest := [name for name in plain if name not in used]:
        fewest = min(rest, key=lambda name: (sample[name].n_unique() == 1, sample[name].n_unique()))
        chosen.append(f"{sql[columns.find(rest, ['answer', 'label']) or fewest]} AS {last}")
    return f"SELECT {', '.join(chosen) or '*'} FROM source"
