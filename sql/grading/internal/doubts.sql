-- One row per judged answer: why it is in doubt, and the credit that it could gain or lose for that.
SELECT
    *, status = 'unparsed' AND credit = 0 AS unparsed, status = 'truncated' AS truncated,
    coalesce(abs(credit - reported_credit) > 1e-6, false) AS regraded,
    if(unparsed OR truncated OR regraded, 1 - credit, 0) AS gain,
    if(truncated OR regraded, credit, 0) AS loss
FROM answers WHERE credit IS NOT NULL
