// A filter of pairs: what it matches, how many pairs of the corpus that is, and its SQL.
//
// Its keys are those of the address: split, cue, claim, evidence, gold, rows, model, answer,
// result, rank, field, value, leak, other, pair, q and in. docs/reports.md says what each takes.

const catalogue = payload(document.querySelector(".explorer"));
const sides = Object.keys(catalogue.captions);
const splitOf = (filter) => catalogue.splits.find(({ name }) => name === filter.split);
const cueOf = (filter) => splitOf(filter).cues.find(([name]) => name === filter.cue);
const ranksOf = (filter) => filter.rank.split("-").map(Number);
const CHOICES = {
  claim: ["holds", "fails", "absent"],
  rows: ["labelled", "unlabelled", "scored"],
  result: ["right", "wrong", "misled"],
  leak: ["any", "same_pair", "swapped", "near_duplicate", "premise", "hypothesis"],
  other: catalogue.splits.map(({ name }) => name),
  in: [...sides, "hypothesis_new"],
};

/** What is wrong with a filter, such as one from an older report. Null if nothing is. */
function fault(filter) {
  const split = splitOf(filter);
  if (!split) return `This corpus has no split “${filter.split}”.`;
  const known = {
    cue: split.cues.map(([name]) => name),
    gold: catalogue.labels,
    model: split.models.map(({ name }) => name),
    ...CHOICES,
  };
  const needs = { claim: "cue", evidence: "cue", answer: "model", result: "model", value: "field", other: "leak" };
  for (const [key, value] of given(filter)) {
    if (Object.hasOwn(known, key) && !known[key].includes(value)) return `${split.name} has no ${key} “${value}” in this page.`;
    if (Object.hasOwn(needs, key) && filter[needs[key]] == null) return `“${key}” needs a ${needs[key]}.`;
  }
  if (filter.rank != null && !/^\d+-\d+$/.test(filter.rank)) return "A rank is a range, such as 1-100.";
  if (filter.pair != null && !/^\d+$/.test(filter.pair)) return "A pair is a number.";
  const claimed = filter.result === "misled" || ["holds", "fails"].includes(filter.claim);
  return claimed && cueOf(filter)?.[1] == null ? "That needs a cue with a claim." : null;
}

/** Whether a gold label and a model's answer pass the filter. Either may be null. */
function labelsPass(filter) {
  const [, target, direction] = cueOf(filter) ?? [];
  const claimed = (label) => (label === target) === (direction === "to");
  const tests = {
    holds: (gold) => gold !== null && claimed(gold),
    fails: (gold) => gold !== null && !claimed(gold),
    labelled: (gold) => gold !== null,
    right: (gold, answer) => gold !== null && answer === gold,
    wrong: (gold, answer) => gold !== null && answer !== null && answer !== gold,
    misled: (gold, answer) => gold !== null && answer !== null && !claimed(gold) && claimed(answer),
  };
  const asked = [filter.claim, filter.rows, filter.result].map((name) => tests[name]).filter(Boolean);
  return (gold, answer) => (filter.gold ?? gold) === gold && (filter.answer ?? answer) === answer
    && asked.every((test) => test(gold, answer));
}

/** The texts that a search looks in, and the one that must lack its terms. */
function searched(filter) {
  if (filter.in === "hypothesis_new") return [["hypothesis"], "premise"];
  return [filter.in ? [filter.in] : [...sides, "id"], null];
}

const leaksOf = (pair, filter) => pair.leaks.filter(({ kind, other }) =>
  [kind, "any"].includes(filter.leak) && (filter.other ?? other) === other);

function matcher(filter) {
  const [pass, wanted, [within, without]] = [labelsPass(filter), patterns(filter.q), searched(filter)];
  const [first, last] = filter.rank ? ranksOf(filter) : [];
  const evidence = filter.evidence?.toLowerCase();
  return (pair) => {
    const hit = pair.hits.find(({ cue }) => cue === filter.cue);
    const said = pair.answers.find(({ model }) => model === filter.model);
    return pair.split === filter.split
      && (filter.cue == null || Boolean(hit) !== (filter.claim === "absent"))
      && (evidence == null || hit?.evidence?.toLowerCase().split(", ").includes(evidence))
      && (filter.model == null || Boolean(said))
      && pass(pair.gold, said?.answer ?? null)
      && (filter.rows !== "unlabelled" || (pair.gold === null && pair.score === null))
      && (filter.rows !== "scored" || pair.score !== null)
      && (!filter.rank || (pair.rank !== null && first <= pair.rank && pair.rank <= last))
      && (filter.pair == null || pair.pair === Number(filter.pair))
      && (filter.value == null || pair.fields.some((f) => f.field === filter.field && f.value === filter.value))
      && (filter.leak == null || leaksOf(pair, filter).length > 0)
      && wanted.every((pattern) => within.some((side) => holds(pair[side] ?? "", pattern))
        && !(without && holds(pair[without], pattern)));
  };
}

/** How many pairs of the whole split match, from the views' counts. Null where they do not say. */
function total(filter) {
  const split = splitOf(filter);
  const asks = (...keys) => keys.some((key) => filter[key] != null);
  if (fault(filter) || asks("q", "evidence", "value", "leak", "pair")) return null;
  if (!asks("cue", "gold", "model", "rank")) {
    const { rows, labelled, scored } = split;
    const unlabelled = labelled && scored ? null : rows - labelled - scored;
    return filter.rows ? { labelled, scored, unlabelled }[filter.rows] : rows;
  }
  const onlyLabelled = filter.rows
    ? filter.rows === "labelled"
    : split.labelled === split.rows || asks("gold", "result", "rank") || ["holds", "fails"].includes(filter.claim);
  const subset = filter.rank ? split.subsets.find(([, n]) => filter.rank === `1-${n}`)?.[0] : "all";
  if (!split.cells || !onlyLabelled || !subset || (filter.rank && filter.model != null)) return null;
  split.counts ??= new Map(split.cells.map((group) => [JSON.stringify(group.slice(0, 3)), group[3]]));
  const cellsOf = (cue) => split.counts.get(JSON.stringify([subset, cue ?? null, filter.model ?? null]));
  if (!cellsOf(null)) return null;
  const pass = labelsPass(filter);
  const sum = (cue) => (cellsOf(cue) ?? []).reduce((n, [gold, answer, k]) => n + k * pass(gold, answer), 0);
  return filter.claim === "absent" ? sum(null) - sum(filter.cue) : sum(filter.cue);
}

/** A query for every pair that matches, for the reader to copy. The page never runs it. */
function sqlOf(filter) {
  const text = (value) => `'${String(value).replaceAll("'", "''")}'`;
  const [, target, direction] = cueOf(filter) ?? [];
  const claimed = (column) => `claim_holds(${column}, ${text(target)}, ${text(direction)})`;
  const named = {
    holds: claimed("p.label"),
    fails: `NOT ${claimed("p.label")}`,
    labelled: "p.label IS NOT NULL",
    unlabelled: "p.label IS NULL AND p.score IS NULL",
    scored: "p.score IS NOT NULL",
    right: "m.predicted = p.label",
    wrong: "m.predicted <> p.label",
    misled: `NOT ${claimed("p.label")} AND ${claimed("m.predicted")}`,
  };
  const here = `corpus = ${text(catalogue.corpus)} AND split = ${text(filter.split)}`;
  const evidence = filter.evidence == null ? ""
    : `\n        AND list_contains(string_split(lower(evidence), ', '), lower(${text(filter.evidence)}))`;
  const [within, without] = searched(filter);
  const search = terms(filter.q).map(({ body, starts, ends }) => {
    const pattern = text(`(?i)${starts ? `(^|[^${LETTER}])` : ""}${body}${ends ? `($|[^${LETTER}])` : ""}`);
    const has = (side) => `regexp_matches(p.${side === "id" ? "pair_id" : side}, ${pattern})`;
    return `(${within.map(has).join(" OR ")})${without ? ` AND NOT ${has(without)}` : ""}`;
  });
  const pointer = `/${filter.field?.replaceAll("~", "~0").replaceAll("/", "~1")}`;
  const conditions = [
    here,
    filter.cue != null && `pair ${filter.claim === "absent" ? "NOT " : ""}IN (SELECT pair FROM cue_hits`
      + `\n        WHERE ${here} AND cue = ${text(filter.cue)}${evidence})`,
    filter.gold != null && `p.label = ${text(filter.gold)}`,
    filter.model != null && `m.model = ${text(filter.model)} AND coalesce(m.predicted, m.predicted_score::VARCHAR) IS NOT NULL`,
    filter.answer != null && `m.predicted = ${text(filter.answer)}`,
    ...[filter.claim, filter.rows, filter.result].map((name) => named[name]),
    filter.rank && `pair IN (SELECT pair FROM overlap_ranking\n        WHERE ${here} AND rank BETWEEN ${ranksOf(filter).join(" AND ")})`,
    filter.value != null && `(p.metadata ->> ${text(pointer)}) = ${text(filter.value)}`,
    filter.leak && `pair IN (SELECT pair FROM leakage\n        WHERE ${here}`
      + `${filter.leak === "any" ? "" : ` AND kind = ${text(filter.leak)}`}`
      + `${filter.other == null ? "" : ` AND other_split = ${text(filter.other)}`})`,
    filter.pair != null && `pair = ${Number(filter.pair)}`,
    ...search,
  ];
  const [columns, join] = filter.model == null ? ["", ""]
    : [", m.predicted, m.predicted_score, m.confidence", "\nJOIN predictions AS m USING (corpus, split, pair)"];
  return `SELECT pair, p.pair_id, p.premise, p.hypothesis, p.label, p.score${columns}\nFROM pairs AS p${join}`
    + `\nWHERE ${conditions.filter(Boolean).join("\n    AND ")}\nORDER BY pair`;
}
