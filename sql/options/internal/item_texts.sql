-- One row per item, under its first pair, with all its options in `hypothesis`, a lettered line each.
WITH options AS (
    SELECT corpus, split, example, pair, pair_id, premise, hypothesis, pair - min(pair) OVER item AS position
    FROM stored.pairs AS p
    JOIN stored.groups USING (corpus, split, pair)
    WINDOW item AS (PARTITION BY corpus, split, example)
)
SELECT
    corpus, split, min(pair) AS pair, any_value(pair_id) AS pair_id, any_value(premise) AS premise,
    string_agg(option_letter(position) || '. ' || hypothesis, chr(10) ORDER BY pair) AS hypothesis
FROM options
GROUP BY corpus, split, example
