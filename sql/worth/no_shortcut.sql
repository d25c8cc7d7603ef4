-- One row per labelled example whose answer no valid cue points to, in its split or in its part.
-- The shortcuts of open questions have no verdicts in SQL, so those have no rows.
WITH claims AS (
    SELECT corpus, split, NULL AS part, cue, 'correct' AS label FROM option_cues
    WHERE verdict = 'valid' AND direction = 'to' AND origin <> 'word'
    UNION ALL
    SELECT corpus, split, NULL, cue, target_label FROM cue_claims
    ANTI JOIN stored.option_counts USING (corpus, split)
    WHERE subset = 'all' AND verdict IN ('valid', 'reversed') AND p_label_given_cue > base_rate
    UNION ALL
    SELECT corpus, split, part, cue, label FROM part_cues WHERE verdict = 'valid' AND direction = 'to'
),

-- Among options, a cue points only where just one has it.
pointed AS (
    SELECT corpus, split, example, cue, any_value(label) AS label
    FROM (FROM stored.cue_hits SEMI JOIN claims USING (corpus, split, cue))
    JOIN stored.groups USING (corpus, split, pair)
    JOIN overlap_ranking USING (corpus, split, pair)
    GROUP BY ALL
    HAVING count(*) = 1
),

given_away AS (
    SELECT corpus, split, example FROM pointed
    JOIN claims AS c USING (corpus, split, cue, label)
    LEFT JOIN stored.parts AS p USING (corpus, split, example)
    WHERE coalesce(c.part = p.part, c.part IS NULL)
)

SELECT corpus, split, example, pair FROM stored.examples
ANTI JOIN given_away USING (corpus, split, example)
ANTI JOIN (FROM stored.cues WHERE cue = 'answer_in_question' AND origin = 'built-in') USING (corpus, split)
WHERE gold IS NOT NULL
