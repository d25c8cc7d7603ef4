-- One row per model and two values of two fields, each two fields in both orders. The gold label
-- is the field `label`. A field with more than 100 values is left out.
WITH cells AS (
    FROM internal.metadata_cells SEMI JOIN stored.examples USING (corpus, split, pair)
    WHERE field <> 'label' AND value IS NOT NULL
    UNION ALL
    SELECT corpus, split, pair, 'label', gold FROM stored.examples WHERE gold IS NOT NULL
),

small AS (
    FROM cells
    SEMI JOIN (
        SELECT corpus, split, field FROM cells GROUP BY ALL HAVING count(DISTINCT value) <= 100
    ) USING (corpus, split, field)
)

SELECT
    corpus, split, m.model, a.field, a.value, b.field AS other_field, b.value AS other_value,
    count(*) AS n,
    total(m.credit) AS n_correct,
    n_correct / count(*) AS accuracy
FROM small AS a
JOIN small AS b USING (corpus, split, pair)
JOIN internal.marked AS m USING (corpus, split, pair)
WHERE a.field <> b.field
GROUP BY corpus, split, m.model, a.field, a.value, b.field, b.value
ORDER BY corpus, split, model, a.field, a.value, other_field, other_value
