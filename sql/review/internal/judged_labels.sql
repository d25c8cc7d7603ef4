-- One row per labelled example: how doubtful its label is. That is by the models' votes where they were
-- counted, and otherwise by the model of least loss that answered it. The options' words judge no item.
WITH own_judgements AS NOT MATERIALIZED (
    SELECT corpus, split, pair, suggested, p_label FROM stored.information
    ANTI JOIN stored.option_counts USING (corpus, split)
),
own_loss AS (
    -- Rounded, so that the order of the sum cannot change which model is best.
    SELECT corpus, split, round(avg(-ln(greatest(p_label, 1e-300))), 6) AS loss
    FROM own_judgements
    GROUP BY ALL
),
joined AS (
    SELECT j.corpus, j.split, pair, suggested, p_label, model AS judged_by
    FROM stored.judgements AS j
    LEFT JOIN own_loss AS o USING (corpus, split)
    WHERE o.loss IS NULL OR j.loss < o.loss
    QUALIFY row_number() OVER (PARTITION BY j.corpus, j.split, pair ORDER BY j.loss, model) = 1
),
own AS (
    SELECT corpus, split, pair, suggested, p_label, 'linear (held out)' AS judged_by
    FROM own_judgements
    ANTI JOIN joined USING (corpus, split, pair)
)

SELECT corpus, split, pair, suggested, abs(ln(greatest(p_label, 1e-300))) AS score, judged_by, NULL::VARCHAR AS tally
FROM (FROM joined UNION ALL FROM own)
ANTI JOIN stored.model_votes USING (corpus, split)
UNION ALL
SELECT corpus, split, pair, suggested, score, judged_by, tally FROM stored.model_votes
