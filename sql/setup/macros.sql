-- The formulas that several views share. Each gives NULL where it is undefined.

-- Normal quantiles for two-sided intervals; then ALPHA and FEW_PAIRS of schema.py.
CREATE MACRO z_95() AS 1.959963984540054e0;
CREATE MACRO z_99_9() AS 3.2905267314919255e0;
CREATE MACRO alpha() AS 0.01e0;
CREATE MACRO few_pairs() AS 10;

CREATE MACRO ratio(k, n) AS k / nullif(n, 0);

-- One end of Wilson's score interval: the lower for a negative z, the upper for a positive one.
CREATE MACRO wilson_bound(k, n, z) AS
    CASE
        WHEN n = 0 THEN NULL
        WHEN k = 0 AND z < 0 THEN 0
        WHEN k = n AND z > 0 THEN 1
        ELSE (k + z * z / 2 + z * sqrt(k / n * (n - k) + z * z / 4)) / (n + z * z)
    END;
CREATE MACRO wilson_low(k, n) AS wilson_bound(k, n, -z_95());
CREATE MACRO wilson_high(k, n) AS wilson_bound(k, n, z_95());

-- Newcombe's interval for k1 / n1 - k2 / n2: its lower end for any z, and both ends at 95%.
CREATE MACRO newcombe_bound(k1, n1, k2, n2, z) AS
    ratio(k1, n1) - ratio(k2, n2) - sqrt(
        (ratio(k1, n1) - wilson_bound(k1, n1, -z)) ^ 2 + (wilson_bound(k2, n2, z) - ratio(k2, n2)) ^ 2
    );
CREATE MACRO newcombe_low(k1, n1, k2, n2) AS newcombe_bound(k1, n1, k2, n2, z_95());
CREATE MACRO newcombe_high(k1, n1, k2, n2) AS -newcombe_low(k2, n2, k1, n1);

-- Pearson's r. The order makes the sums, and so the last digit, the same on any number of threads.
CREATE MACRO pearson_r(x, y, position) AS
    CASE WHEN min(x) < max(x) AND min(y) < max(y) THEN corr(x, y ORDER BY position) END;

-- Whether a cue's claim, that it points `direction` the `target` label, is true of `label`.
CREATE MACRO claim_holds(label, target, direction) AS (label = target) = (direction = 'to');

-- An interval of shares as text, for a table.
CREATE MACRO percent_range(low, high) AS printf('%.1f–%.1f%%', 100 * low, 100 * high);
