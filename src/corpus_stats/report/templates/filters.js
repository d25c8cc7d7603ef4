// A filter of examples: what it matches, and how many of the corpus's examples that is.
//
// Its keys are those of the address. docs/reports.md says what each takes.

const catalogue = payload(document.querySelector(".explorer"));
const { noun } = catalogue;
const [hasOptions, hasClasses, isOpen] = ["options", "classes", "open"].map((trait) => catalogue.traits.includes(trait));
const sides = Object.keys(catalogue.captions);
const UNPARSED = "(unparsed)";
const shown = (name) => (Object.hasOwn(catalogue.shown, name) ? catalogue.shown[name] : name);
const splitOf = (filter) => catalogue.splits.find(({ name }) => name === filter.split);
const cueOf = (filter) => splitOf(filter).cues.find(([name]) => name === filter.cue);
const isWhole = (filter) => splitOf(filter).held === splitOf(filter).size;
const ranksOf = (filter) => filter.rank.split("-").map(Number);
/** Side and text, of a cue's name such as "premise:a dog". */
const ngramOf = (cue) => cue?.match(/^(premise|hypothesis|hypothesis_new):(.+)$/s)?.slice(1);
/** A to Z, and then AA. */
const letter = (n) => (n < 26 ? "" : letter(Math.floor(n / 26) - 1)) + String.fromCharCode(65 + (n % 26));
const RANGES = ["min_score", "max_score", "min_overlap", "max_overlap"];
/** The kinds of leak that repeat only one text of an example. */
const PARTIAL = ["premise", "hypothesis"];
const CHOICES = {
  claim: hasOptions ? ["right", "wrong", "holds", "fails", "absent"] : ["holds", "fails", "absent"],
  rows: ["labelled", "unlabelled", "scored", "outvoted"],
  result: ["right", "wrong", "partly", "misled", "parsed", "flips", "first", "last"],
  leak: ["any", "whole", "part", "same_pair", "swapped", "near_duplicate", ...PARTIAL],
  other: catalogue.splits.map(({ name }) => name),
  in: [...sides, "hypothesis_new"],
};

/** Once `holding` is done, each split has `examples`, `byNumber` and `byCue`. */
const holding = unpack(document.querySelector(".explorer .packed")).then(({ examples, ngrams = [], ...others }) => {
  for (const split of catalogue.splits) Object.assign(split, { examples: [], byNumber: new Map(), byCue: new Map(), columns: new Set() });
  for (const example of examples) {
    Object.assign(example, { hits: [], answers: [], fields: [], flaws: [], options: [] });
    splitOf(example).examples.push(example);
    splitOf(example).byNumber.set(example.example, example);
  }
  for (const [name, rows] of Object.entries(others)) {
    for (const row of rows) examples[row.row][name].push(row);
  }
  for (const { row, field } of others.fields ?? []) splitOf(examples[row]).columns.add(field);
  for (const { row, cue } of [...others.hits, ...ngrams]) {
    const { byCue } = splitOf(examples[row]);
    (byCue.get(cue) ?? byCue.set(cue, new Set()).get(cue)).add(examples[row]);
  }
});

const answerOf = (example, name) => example.answers.find(({ model }) => model === name);
const hitOf = (example, name) => example.hits.find(({ cue }) => cue === name);
const isKey = (example, option) => Boolean(example.gold?.split(",").includes(letter(option)));
/** From 0 to 1, or null where there is nothing to judge by. */
const creditOf = ({ gold }, said) => (!hasClasses ? said.credit : gold === null || said.answer === null ? null : Number(said.answer === gold));
const leaksOf = (example, { leak, other: wanted }) => example.flaws.filter(({ kind, other }) =>
  other !== null && (wanted ?? other) === other && [kind, "any", PARTIAL.includes(kind) ? "part" : "whole"].includes(leak));
const defectsOf = (example) => example.flaws.filter(({ other }) => other === null);

/** What is wrong with a filter, such as one from an older report. Null if nothing is. */
function fault(filter) {
  const split = splitOf(filter);
  if (!split) return `This corpus has no split “${filter.split}”.`;
  const models = split.models.map(({ name }) => name);
  const known = { model: models, versus: models, field: [...split.columns], ...CHOICES, ...(hasClasses && { gold: catalogue.labels }) };
  if (!split.byCue.has(filter.cue)) known.cue = split.cues.map(([name]) => name);
  const needs = { claim: "cue", evidence: "cue", answer: "model", result: "model", versus: "model", value: "field", other: "leak" };
  for (const [key, value] of given(filter)) {
    if (Object.hasOwn(known, key) && !known[key].includes(value)) return `${split.name} has no ${key} “${value}” in this page.`;
    if (Object.hasOwn(needs, key) && filter[needs[key]] == null) return `“${key}” needs a ${needs[key]}.`;
    if (RANGES.includes(key) && !Number.isFinite(Number(value))) return `“${key}” is a number.`;
    if (["pair", "example"].includes(key) && !/^\d+$/.test(value)) return `“${key}” is a whole number.`;
  }
  if (filter.rank != null && !/^\d+-\d+$/.test(filter.rank)) return "A rank is a range, such as 1-100.";
  const claimed = filter.result === "misled" || ["holds", "fails"].includes(filter.claim);
  return claimed && cueOf(filter)?.[1] == null ? "That needs a cue with a claim." : null;
}

/** Whether the cue's claim is true of a label. */
function claimOf(filter) {
  const [, target, direction] = cueOf(filter) ?? [];
  return (label) => label !== UNPARSED && (label === target) === (direction === "to");
}

/** Whether a gold label and a model's answer pass the filter. Either may be null. */
function labelsPass(filter) {
  const claimed = claimOf(filter);
  const tests = {
    holds: (gold) => gold !== null && claimed(gold),
    fails: (gold) => gold !== null && !claimed(gold),
    labelled: (gold) => gold !== null,
    right: (gold, answer) => gold !== null && answer === gold,
    wrong: (gold, answer) => gold !== null && answer !== null && answer !== gold,
    misled: (gold, answer) => gold !== null && answer !== null && !claimed(gold) && claimed(answer),
  };
  const asked = (hasClasses ? [filter.claim, filter.rows, filter.result] : [filter.rows]).map((name) => tests[name]).filter(Boolean);
  return (gold, answer) => (filter.gold ?? gold) === gold && (filter.answer ?? answer) === answer
    && asked.every((test) => test(gold, answer));
}

/** The texts that a search looks in, and the one that must lack its terms. */
function searched(filter) {
  if (filter.in === "hypothesis_new") return [["hypothesis"], "premise"];
  return [filter.in ? [filter.in] : [...sides, "id"], null];
}

const textsOf = (example, side) => (hasOptions && side === "hypothesis" ? example.options.map(({ text }) => text) : [example[side] ?? ""]);

/** For each key, a test of an example and of what the filter's model said of it. */
function testsOf(filter) {
  const [wanted, [within, without], claimed] = [patterns(filter.q), searched(filter), claimOf(filter)];
  const [first, last] = filter.rank ? ranksOf(filter) : [];
  const option = (example) => hitOf(example, filter.cue).option;
  const label = (example) => (isKey(example, option(example)) ? "correct" : "incorrect");
  const ends = (example) => [0, example.options.length - 1];
  const parsed = (said) => said?.answer != null && said.answer !== UNPARSED;
  const claims = { right: (x) => x === "correct", wrong: (x) => x !== "correct", holds: claimed, fails: (x) => !claimed(x) };
  const rows = {
    labelled: (example, said) => !said || hasClasses || said.credit !== null,
    unlabelled: ({ gold, score }) => gold === null && score === null,
    scored: ({ score }) => score !== null,
    outvoted: ({ outvoted }) => outvoted,
  };
  const results = {
    right: (example, said) => creditOf(example, said) === 1,
    wrong: (example, said) => creditOf(example, said) === 0,
    partly: (example, said) => creditOf(example, said) % 1 > 0,
    misled: () => hasClasses,
    parsed: (_, said) => parsed(said),
    flips: (_, { flip }) => flip,
    first: (example, { flip }) => flip?.join() === ends(example).join(),
    last: (example, { flip }) => flip?.join() === ends(example).reverse().join(),
  };
  const ranges = RANGES.map((key) => [key, (example) => {
    const value = example[key.slice(4)];
    return value != null && (key.startsWith("min") ? value >= filter[key] : value <= filter[key]);
  }]);
  return {
    ...Object.fromEntries(ranges),
    claim: (example) => (filter.claim === "absent" ? !splitOf(filter).byCue.get(filter.cue)?.has(example)
      : !hasOptions || (example.gold !== null && claims[filter.claim](label(example)))),
    evidence: (example) => hitOf(example, filter.cue)?.evidence?.toLowerCase().split(", ").includes(filter.evidence.toLowerCase()),
    rows: rows[filter.rows],
    result: results[filter.result],
    versus: (example, said) => [said, answerOf(example, filter.versus)].every(parsed) && said.answer !== answerOf(example, filter.versus).answer,
    rank: ({ rank }) => rank != null && first <= rank && rank <= last,
    example: ({ example }) => example === Number(filter.example),
    pair: ({ pair, options }) => pair <= filter.pair && filter.pair < pair + (options.length || 1),
    part: ({ part }) => part === filter.part,
    value: ({ fields }) => fields.some(({ field, value }) => field === filter.field && value === filter.value),
    defect: (example) => defectsOf(example).some(({ kind }) => [kind, "any"].includes(filter.defect)),
    leak: (example) => leaksOf(example, filter).length > 0,
    q: (example) => wanted.every((pattern) => within.some((side) => textsOf(example, side).some((text) => holds(text, pattern)))
      && !(without && holds(example[without], pattern))),
  };
}

/** The page's examples that pass a filter, in the file's order. */
function listed(filter) {
  const [split, pass] = [splitOf(filter), labelsPass(filter)];
  const tests = Object.entries(testsOf(filter)).filter(([key]) => filter[key] != null).map(([, test]) => test);
  const among = filter.cue != null && filter.claim !== "absent" ? [...split.byCue.get(filter.cue) ?? []]
    : filter.example != null ? [split.byNumber.get(Number(filter.example))].filter(Boolean) : split.examples;
  return among.filter((example) => {
    const said = filter.model == null ? null : answerOf(example, filter.model);
    return said !== undefined && pass(example.gold, said?.answer ?? null) && tests.every((test) => test(example, said));
  });
}

/** How many examples of a sampled split match, from the views' counts. Null where they do not say. */
function total(filter) {
  const split = splitOf(filter);
  const keys = given(filter).map(([key]) => key).filter((key) => !["split", "sort", "page", "of", "in", "field"].includes(key));
  const asks = (...some) => some.some((key) => keys.includes(key));
  if (!keys.length) return split.size;
  const counts = ["cue", "claim", "gold", "rows", "model", "answer", "result", "rank"];
  const uncounted = filter.rows === "outvoted" || (asks("cue") && !cueOf(filter)) || (asks("result") && !["right", "wrong", "misled"].includes(filter.result));
  if (!hasClasses || uncounted || keys.some((key) => !counts.includes(key))) return null;
  if (!asks("cue", "gold", "model", "rank")) {
    const { size, labelled, scored } = split;
    return { labelled, scored, unlabelled: labelled && scored ? null : size - labelled - scored }[filter.rows];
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

/** How many the corpus has, where the page holds `held` that match. A link carries its count as `of`. */
function inCorpus(filter, held) {
  if (isWhole(filter) || (held && (filter.example ?? filter.pair) != null)) return held;
  return total(filter) ?? (Number(filter.of) >= held ? Number(filter.of) : null);
}
