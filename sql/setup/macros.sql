-- The formulas that several views share. Each gives NULL where it is undefined.

-- The normal quantile for two-sided intervals; then ALPHA, FEW_PAIRS and UNPARSED of schema.py.
CREATE MACRO z_95() AS 1.959963984540054e0;
CREATE MACRO alpha() AS 0.01e0;
CREATE MACRO few_pairs() AS 10;
CREATE MACRO unparsed() AS '(unparsed)';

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

-- Student's 97.5% quantile, by Fisher's expansion. It is within 0.001 from 4 degrees of freedom.
CREATE MACRO t_95(df) AS
    z_95() + 2.372271230298562e0 / df + 2.822498615739611e0 / df ^ 2 + 2.555849679507722e0 / df ^ 3
        + 1.589534053393822e0 / df ^ 4 + 0.7328982e0 / df ^ 5;

-- A share k / n over groups. `spread` is the jackknife's variance, and `kish` is how many equal
-- groups these weigh as. It holds as much evidence as this many independent pairs.
CREATE MACRO effective_n(k, n, spread, kish) AS
    CASE
        WHEN n = 0 THEN NULL
        WHEN k = 0 OR k = n OR spread IS NULL THEN round(kish, 6)
        WHEN spread <= 0 THEN n
        ELSE round(least(greatest(k / n * (1 - k / n) / spread, kish), n), 6)
    END;
-- The quantile of its interval: the normal's if no two rows share a group, and none for one group.
CREATE MACRO quantile_95(n, kish) AS
    CASE WHEN kish >= n THEN z_95() WHEN kish > 1 THEN t_95(kish - 1) END;
-- One end of that interval: the lower for a negative quantile.
CREATE MACRO share_bound(k, n, n_effective, quantile) AS
    CASE
        WHEN k = n AND quantile > 0 THEN 1
        ELSE wilson_bound(ratio(k, n) * n_effective, n_effective, quantile)
    END;

-- Newcombe's interval for k1 / n1 - k2 / n2: its lower end for any z, and both ends at 95%.
-- `effect` is the design effect: how far groups inflate the variance.
CREATE MACRO newcombe_bound(k1, n1, k2, n2, z, effect := 1) AS
    ratio(k1, n1) - ratio(k2, n2) - sqrt(
        (ratio(k1, n1) - wilson_bound(k1 / effect, n1 / effect, -z)) ^ 2
        + (wilson_bound(k2 / effect, n2 / effect, z) - ratio(k2, n2)) ^ 2
    );
CREATE MACRO newcombe_low(k1, n1, k2, n2, effect := 1) AS
    newcombe_bound(k1, n1, k2, n2, z_95(), effect := effect);
CREATE MACRO newcombe_high(k1, n1, k2, n2, effect := 1) AS
    -newcombe_bound(k2, n2, k1, n1, z_95(), effect := effect);

-- The odds of a label with a cue over its odds without, from the four cells of their table. Half a
-- pair is added to each, so that an empty cell has a logarithm. Then the variance of one side's log odds.
CREATE MACRO log_odds_ratio(n, n_cue, n_label, n_both) AS
    CASE WHEN n_cue > 0 AND n_cue < n AND n_label > 0 AND n_label < n THEN ln(
        (n_both + 0.5e0) * (n - n_cue - n_label + n_both + 0.5e0)
        / (n_cue - n_both + 0.5e0) / (n_label - n_both + 0.5e0)
    ) END;
CREATE MACRO log_odds_variance(k, n) AS 1 / (k + 0.5e0) + 1 / (n - k + 0.5e0);

-- One cell's part of a mutual information, in bits.
CREATE MACRO cell_bits(k, in_row, in_column, n) AS
    CASE WHEN k > 0 THEN k / n * log2(k / in_row * n / in_column) WHEN k = 0 THEN 0 END;

-- The z at which one of so many two-sided tests is significant at alpha(), by Bonferroni. The formula
-- is 26.2.23 of Abramowitz and Stegun, which is within 0.0005.
CREATE MACRO tail_quantile(t) AS
    t - (2.515517 + 0.802853 * t + 0.010328 * t ^ 2) / (1 + 1.432788 * t + 0.189269 * t ^ 2 + 0.001308 * t ^ 3);
CREATE MACRO z_among(n_tests) AS tail_quantile(sqrt(-2 * ln(alpha() / 2 / greatest(n_tests, 1))));

-- Whether a share departs from its base rate by enough to matter. A label that most examples have
-- cannot grow much, so its size is judged by all the others.
CREATE MACRO matters(p, base) AS
    CASE WHEN base <= 0.5 THEN ratio(p, base) ELSE ratio(1 - p, 1 - base) END NOT BETWEEN 1 / 1.0999999 AND 1.0999999;

CREATE MACRO named_for_training(split) AS split_part(split, '_', 1) = 'train';

-- Pearson's r. The order makes the sums, and so the last digit, the same on any number of threads.
CREATE MACRO pearson_r(x, y, position) AS
    CASE WHEN min(x) < max(x) AND min(y) < max(y) THEN corr(x, y ORDER BY position) END;

-- Whether a cue's claim, that it points `direction` the `target` label, is true of `label`.
CREATE MACRO claim_holds(label, target, direction) AS
    (label = target) = (direction = 'to') AND label <> unparsed();

-- Credits added up. The sum keeps their type, and so is whole unless options shared some credit.
CREATE MACRO total(credit) AS cast_to_type(round(sum(credit), 9), any_value(credit));

-- An option's letter, from its position from 0: A to Z, and then AA.
CREATE MACRO option_letter(n) AS
    if(n >= 702, chr((65 + (n - 702) // 676)::INT), '')
    || if(n >= 26, chr((65 + (n - 26) // 26 % 26)::INT), '') || chr((65 + n % 26)::INT);

-- An interval of shares as text, for a table.
CREATE MACRO percent_range(low, high) AS printf('%.1f–%.1f%%', 100 * low, 100 * high);

-- A text cut to about n characters, at the end of a word where it has spaces, for a table.
CREATE MACRO shortened(text, n) AS
    if(length(text) <= n, text, regexp_replace(left(text, n + 1), '\s+\S{0,30}$', '') || ' …');
