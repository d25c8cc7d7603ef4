// A filter in words, and as a query for the reader to copy. The page never runs the query.

const spaced = (name) => shown(name).replaceAll("_", " ");
const modelName = (filter, model) => splitOf(filter).models.find(({ name }) => name === model).shown;
const cueName = (cue) => (sides.length === 1 && ngramOf(cue) ? `“${ngramOf(cue)[1]}”` : shown(cue));
const CLAIMS = {
  right: "where its option is right", wrong: "where its option is wrong",
  holds: "where its claim holds", fails: "counterexamples", absent: "without the cue",
};
const GOLD = hasClasses ? "label" : "key";
const ROWS = { labelled: `has a ${GOLD}`, scored: "has a score", unlabelled: "has none", outvoted: "outvoted by the models" };
const RESULTS = {
  right: "is right", wrong: "is wrong", partly: "is partly right", misled: "errs the cue's way", parsed: "gave an answer that was read",
  flips: "flips with the order", first: "picks the first shown both times", last: "picks the last shown both times",
};
const leakName = (leak) => ({ any: "in any way", whole: "whole, or nearly", part: "one of its texts" })[leak] ?? spaced(leak);

function inWords(filter) {
  const place = { hypothesis_new: "hypothesis only" }[filter.in] ?? catalogue.captions[filter.in]?.toLowerCase();
  const phrases = {
    part: (part) => `in the part ${part}`,
    cue: (cue) => `${filter.claim === "absent" ? "without" : "with"} the cue ${cueName(cue)}`,
    claim: (claim) => claim !== "absent" && CLAIMS[claim],
    evidence: (words) => `its evidence has “${words}”`,
    gold: (gold) => `the ${GOLD} is ${gold}`,
    rows: (rows) => (rows === "unlabelled" ? `has no ${GOLD} or score` : ROWS[rows]),
    model: (model) => `${modelName(filter, model)} ${RESULTS[filter.result] ?? "answered"}`,
    answer: (answer) => `it said ${answer}`,
    versus: (model) => `it disagrees with ${modelName(filter, model)}`,
    defect: (defect) => `defect: ${spaced(defect)}`,
    leak: (leak) => `also in ${filter.other ?? "another split"} (${leakName(leak)})`,
    rank: (rank) => `ranks ${rank.replace("-", " to ")} by overlap`,
    ...Object.fromEntries(RANGES.map((key) => [key, (n) => `${key.slice(4)} at ${key.startsWith("min") ? "least" : "most"} ${n}`])),
    value: (value) => `${filter.field} is “${value}”`,
    example: (n) => `${noun} ${n}`,
    pair: (n) => `${hasOptions ? "option" : noun} ${n}`,
    q: (words) => `has the words ${words}${place ? ` in the ${place}` : ""}`,
  };
  return Object.entries(phrases).map(([key, say]) => filter[key] != null && say(filter[key])).filter(Boolean).join("; ");
}

const quoted = (value) => `'${String(value).replaceAll("'", "''")}'`;

/** A condition for each term. `clitics` lets a word end where a token does, as "do" in "don't". */
function searchSql(query, [within, without], clitics = "") {
  return terms(query).map(({ body, starts, ends }) => {
    const pattern = quoted(`(?i)${starts ? `(^|[^${LETTER}])` : ""}${body}${ends ? `($|[^${LETTER}]${clitics})` : ""}`);
    const has = (side) => `regexp_matches(${side === "id" ? "pair_id" : side}, ${pattern})`;
    const test = `(${within.map(has).join(" OR ")})${without ? ` AND NOT ${has(without)}` : ""}`;
    return hasOptions ? `example IN (SELECT example FROM options WHERE ${test})` : test;
  });
}

function cueSql(filter, here, claimed) {
  if (!cueOf(filter)) {
    const [side, words] = ngramOf(filter.cue);
    const found = searchSql(`"${words}"`, searched({ in: side }), "|n['’]t").join(" AND ") || "false";
    return `${filter.claim === "absent" ? "NOT " : ""}(${found}) -- The page counts tokens, which this only approximates.`;
  }
  const evidence = filter.evidence == null ? ""
    : `\n        AND list_contains(string_split(lower(evidence), ', '), lower(${quoted(filter.evidence)}))`;
  const hits = `cue_hits\n        WHERE ${here} AND cue = ${quoted(filter.cue)}${evidence}`;
  const not = filter.claim === "absent" ? "NOT " : "";
  if (!hasOptions) return `pair ${not}IN (SELECT pair FROM ${hits})`;
  const claim = { right: "min(label) = 'correct'", wrong: "min(label) <> 'correct'", holds: claimed("min(label)"), fails: `NOT ${claimed("min(label)")}` }[filter.claim];
  return `example ${not}IN (SELECT example FROM options WHERE pair IN (SELECT pair FROM ${hits})`
    + `\n        GROUP BY example HAVING count(*) = 1${claim ? ` AND ${claim}) AND gold IS NOT NULL` : ")"}`;
}

function sqlOf(filter) {
  const [, target, direction] = cueOf(filter) ?? [];
  const claimed = (column) => `claim_holds(${column}, ${quoted(target)}, ${quoted(direction)})`;
  const here = `corpus = ${quoted(catalogue.corpus)} AND split = ${quoted(filter.split)}`;
  const among = (key, view, condition) => `${key === "item" ? "example" : key} IN (SELECT ${key} FROM ${view}\n        WHERE ${here} AND ${condition})`;
  const flips = (test) => among("item", "item_choices JOIN items USING (corpus, split, item)", `model = ${quoted(filter.model)}\n        GROUP BY item HAVING count(DISTINCT choice) = 2${test}`);
  const twice = (order) => flips(` AND list(choice ORDER BY swapped ${order}) = [0, max(n_options) - 1]`);
  const named = (choices) => (name) => choices[name];
  const partial = `kind IN (${PARTIAL.map(quoted).join(", ")})`;
  const conditions = {
    part: (part) => `part = ${quoted(part)}`,
    cue: () => cueSql(filter, here, claimed),
    claim: named(hasOptions ? {} : { holds: claimed("gold"), fails: `NOT ${claimed("gold")}` }),
    gold: (gold) => `gold = ${quoted(gold)}`,
    rows: named({
      labelled: filter.model == null || hasClasses ? "gold IS NOT NULL" : "credit IS NOT NULL",
      unlabelled: "gold IS NULL AND score IS NULL",
      scored: "score IS NOT NULL",
      outvoted: among("pair", "rows_to_review JOIN stored.model_votes USING (corpus, split, pair, score)", "score >= 0.5 AND n_voices >= 3"),
    }),
    model: (model) => `model = ${quoted(model)}${hasClasses ? " AND (answer IS NOT NULL OR credit IS NOT NULL)" : ""}`,
    answer: (answer) => (answer === UNPARSED ? "answer IS NULL" : `answer = ${quoted(answer)}`),
    result: named({
      right: "credit = 1", wrong: "credit = 0", partly: "credit > 0 AND credit < 1", parsed: "answer IS NOT NULL",
      misled: `NOT ${claimed("gold")} AND ${claimed("answer")}`, flips: flips(""), first: twice("ASC"), last: twice("DESC"),
    }),
    versus: (model) => `answer <> (SELECT answer FROM answers\n        WHERE ${here} AND model = ${quoted(model)} AND example = e.example)`,
    defect: (defect) => among("example", "defects", defect === "any" ? "true" : `kind = ${quoted(defect)}`),
    leak: (leak) => among("example", "leakage", ({ any: "true", whole: `NOT ${partial}`, part: partial }[leak] ?? `kind = ${quoted(leak)}`)
      + (filter.other == null ? "" : ` AND other_split = ${quoted(filter.other)}`)),
    rank: () => among("pair", "overlap_ranking", `rank BETWEEN ${ranksOf(filter).join(" AND ")}`),
    min_score: (n) => `score >= ${Number(n)}`,
    max_score: (n) => `score <= ${Number(n)}`,
    min_overlap: (n) => among("pair", "pair_features", `round(overlap, 3) >= ${Number(n)}`),
    max_overlap: (n) => among("pair", "pair_features", `round(overlap, 3) <= ${Number(n)}`),
    value: (value) => `(metadata ->> ${quoted(`/${filter.field.replaceAll("~", "~0").replaceAll("/", "~1")}`)}) = ${quoted(value)}`,
    example: (n) => `example = ${Number(n)}`,
    pair: (n) => (hasOptions ? `example IN (SELECT example FROM options WHERE pair = ${Number(n)})` : `pair = ${Number(n)}`),
    q: (words) => searchSql(words, searched(filter)).join("\n    AND "),
  };
  const asked = Object.entries(conditions).map(([key, sql]) => filter[key] != null && sql(filter[key]));
  const texts = sides.map((side) => {
    const name = catalogue.captions[side].toLowerCase();
    if (hasOptions && side === "hypothesis") return `\n    (SELECT list(${side} ORDER BY pair) FROM options WHERE example = e.example) AS options`;
    return name === side ? side : `${side} AS ${name}`;
  });
  const options = `WITH options AS (\n    FROM (FROM pairs WHERE ${here})\n    ASOF JOIN (SELECT example, pair FROM examples WHERE ${here}) USING (pair)\n)\n`;
  const columns = ["example", "example_id", ...texts, "gold", ...(splitOf(filter).scored ? ["score"] : []), ...(filter.model == null ? [] : ["answer", "credit"])];
  return `${hasOptions ? options : ""}SELECT ${columns.join(", ")}\nFROM examples AS e\nJOIN pairs USING (corpus, split, pair)`
    + `${filter.model == null ? "" : "\nJOIN answers AS a USING (corpus, split, example)"}`
    + `\nWHERE ${[here, ...asked].filter(Boolean).join("\n    AND ")}\nORDER BY example`;
}
