// The pair explorer: its controls, its list and its downloads.

const explorer = document.querySelector(".explorer");
const PAIRS_ON_A_PAGE = 25;
let current = { split: catalogue.main };
let matching = [];
let unpacked;

async function heldPairs() {
  const { pairs, ...others } = await unpack(explorer.querySelector(".packed"));
  for (const pair of pairs) Object.assign(pair, { hits: [], answers: [], fields: [], leaks: [] });
  for (const [name, rows] of Object.entries(others)) {
    for (const row of rows) pairs[row.row][name].push(row);
  }
  return pairs;
}

const answerOf = (pair, name) => pair.answers.find(({ model }) => model === name);
const negated = (value) => (value == null ? null : -value);
const SORTS = {
  overlap: ["Most overlap", (pair) => pair.rank],
  "-overlap": ["Least overlap", (pair) => negated(pair.rank)],
  confidence: ["Most confident", (pair) => negated(answerOf(pair, current.model)?.confidence)],
  "-confidence": ["Least confident", (pair) => answerOf(pair, current.model)?.confidence],
  score: ["Highest score", (pair) => negated(pair.score)],
  "-score": ["Lowest score", (pair) => pair.score],
  length: ["Longest", (pair) => -pair.premise.length - pair.hypothesis.length],
  "-length": ["Shortest", (pair) => pair.premise.length + pair.hypothesis.length],
};

/** For each menu, its choices: a text, and the part of a filter that it stands for. */
function menus(split, pairs) {
  const each = (key, values) => values.map((value) => [value, { [key]: value }]);
  const when = (condition, ...choices) => (condition ? choices : []);
  const distinct = (values) => [...new Set(values)].filter((value) => value != null);
  const own = pairs.filter((pair) => pair.split === split.name);
  const fields = own.flatMap((pair) => pair.fields);
  const leaks = own.flatMap((pair) => pair.leaks);
  const answers = own.map((pair) => answerOf(pair, current.model));
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const claims = cueOf(current)?.[1] != null && split.labelled;
  const sorts = Object.keys(SORTS).filter((name) => own.some((pair) => SORTS[name][1](pair) != null));
  return {
    split: each("split", catalogue.splits.map(({ name }) => name)),
    cue: [["any", {}], ...each("cue", split.cues.map(([name]) => name))],
    "claim evidence": [["with the cue", {}],
      ...when(claims, ["where its claim holds", { claim: "holds" }], ["counterexamples", { claim: "fails" }]),
      ...when(current.cue != null, ["without the cue", { claim: "absent" }])],
    "gold rows": [["any", {}], ...when(split.labelled, ...each("gold", catalogue.labels), ["has a label", { rows: "labelled" }]),
      ...when(split.scored, ["has a score", { rows: "scored" }]), ["has none", { rows: "unlabelled" }]],
    model: [["none", {}], ...split.models.map(({ name, shown }) => [shown, { model: name }])],
    "answer result": [["any", {}],
      ...when(current.model != null && split.labelled, ["is right", { result: "right" }], ["is wrong", { result: "wrong" }]),
      ...when(current.model != null && claims, ["errs the cue's way", { result: "misled" }]),
      ...each("answer", distinct(answers.map((said) => said?.answer)).sort(compare))],
    rank: [["any", {}], ...split.subsets.map(([, n]) => [`top ${grouped(n)}`, { rank: `1-${n}` }])],
    field: [["none", {}], ...each("field", distinct(fields.map(({ field }) => field)))],
    value: [["any", {}], ...each("value", distinct(fields.filter((f) => f.field === current.field).map((f) => f.value)).sort(compare))],
    "leak other": [["no matter", {}], ...distinct(leaks.map(({ other }) => other)).flatMap((other) =>
      ["any", ...distinct(leaks.filter((leak) => leak.other === other).map(({ kind }) => kind))]
        .map((leak) => [`${other}: ${leak}`, { leak, other }]))],
    in: [["anywhere", {}], ...sides.map((side) => [catalogue.captions[side].toLowerCase(), { in: side }]),
      ...when(sides.length > 1, [`${catalogue.captions.hypothesis?.toLowerCase()} only`, { in: "hypothesis_new" }])],
    sort: [["File order", {}], ...sorts.map((name) => [SORTS[name][0], { sort: name }])],
  };
}

function fillMenus(pairs) {
  const choices = menus(splitOf(current), pairs);
  for (const select of all("select", explorer)) {
    const keys = select.name.split(" ");
    const value = (part) => JSON.stringify(keys.map((key) => part[key] ?? null));
    const options = choices[select.name].map(([text, part]) => new Option(text, value(part)));
    if (!options.some((option) => option.value === value(current))) {
      // A link can ask for more than the menu offers, such as any range of ranks.
      options.push(new Option(keys.map((key) => current[key]).filter((part) => part != null).join(", "), value(current)));
    }
    select.replaceChildren(...options);
    select.value = value(current);
    select.parentNode.hidden = options.length < 2;
  }
}

const shownModels = () => (current.model != null ? [current.model]
  : splitOf(current).models.filter(({ own }) => own).map(({ name }) => name));

function drawPair(pair) {
  const hit = pair.hits.find(({ cue }) => cue === current.cue);
  const [wanted, [within]] = [patterns(current.q), searched(current)];
  const spans = (side) => {
    const edges = hit?.[side] ? hit[side].split(",").map(Number) : [];
    const evidence = edges.flatMap((start, i) => (i % 2 ? [] : [[start, edges[i + 1], "a"]]));
    return [...fromPython(pair[side], evidence), ...(within.includes(side) ? foundSpans(pair[side], wanted) : [])];
  };
  const said = shownModels().map((name) => answerOf(pair, name)).filter(Boolean).map(({ model, answer, confidence, score }) =>
    `${model}: ${[answer, score].filter((part) => part !== null).join(", ")}${confidence === null ? "" : ` (${(100 * confidence).toFixed(1)}%)`}`);
  const cues = pair.hits.filter((other) => other !== hit).map(({ cue }) =>
    make("a", { href: toPairs({ split: pair.split, cue, pair: pair.pair }), title: "Mark its evidence" }, cue));
  const leaks = leaksOf(pair, current).map(({ kind, other, other_pair: at }) =>
    make("a", { href: toPairs({ split: other, pair: at }) }, `${kind} in ${other}`));
  const tags = [
    `${catalogue.noun} ${pair.pair}`,
    ...(catalogue.example && pair.id !== null ? [`${catalogue.example} ${pair.id}`] : []),
    ...(pair.gold === null ? [] : [`gold: ${pair.gold}`]),
    ...(pair.score === null ? [] : [`score ${pair.score}`]),
    ...said,
    ...pair.fields.filter(({ field }) => field === current.field).map(({ field, value }) => `${field}: ${value}`),
  ];
  return pairItem([...tags, ...leaks, ...cues], sides.map((side) => [catalogue.captions[side], pair[side], spans(side)]));
}

function summary() {
  const [split, n] = [splitOf(current), matching.length];
  const whole = split.held === split.rows;
  if (whole || total(current) === n) return `${counted(n, catalogue.noun)} of ${split.name}${n ? "" : ": none match"}.`;
  const labelled = current.rows == null && split.labelled > 0 ? total({ ...current, rows: "labelled" }) : null;
  const among = total(current) !== null ? `a sample of the ${grouped(total(current))} that match`
    : labelled !== null ? `from a sample. In all, ${counted(labelled, `labelled ${catalogue.noun}`)} match`
      : `from the sample of ${grouped(split.held)} of its ${grouped(split.rows)} that this page holds`;
  return `${counted(n, catalogue.noun)} of ${split.name}, ${among}. The SQL gives them all.`;
}

async function explore(filter, typing = false) {
  const pairs = await (unpacked ??= heldPairs());
  filter = Object.fromEntries(given({ split: catalogue.main, ...filter, q: filter.q || null }));
  const known = filter.field == null || pairs.some(({ fields }) => fields.some(({ field }) => field === filter.field));
  const wrong = fault(filter) ?? (known ? null : `This page does not hold the column “${filter.field}”.`);
  current = wrong ? { split: splitOf(filter)?.name ?? catalogue.main } : filter;
  matching = wrong ? [] : pairs.filter(matcher(current));
  if (Object.hasOwn(SORTS, current.sort)) {
    const key = (pair) => SORTS[current.sort][1](pair) ?? Number.MAX_VALUE;
    matching.sort((a, b) => key(a) - key(b));
  }
  if (!typing) {
    fillMenus(pairs);
    explorer.querySelector("input").value = current.q ?? "";
  }
  const part = (name) => explorer.querySelector(name);
  part(".status span").textContent = wrong ?? summary();
  part(".status a").href = toPairs({ split: current.split });
  part(".status a").hidden = !wrong && Object.keys(current).length === 1;
  part(".definition").textContent = Object.hasOwn(catalogue.definitions, current.cue) ? `${current.cue}: ${catalogue.definitions[current.cue]}` : "";
  part(".sampling").hidden = splitOf(current).held === splitOf(current).rows;
  part("pre").textContent = sqlOf(current);
  showPage(explorer, matching, drawPair, current.page, PAIRS_ON_A_PAGE, (page) => change({ page }));
}

async function change(part, typing) {
  await explore({ ...current, page: null, ...part }, typing);
  remember("pairs", current);
}

explorer.addEventListener("input", ({ target }) => {
  if (target.name === "q") return change({ q: target.value, pair: null }, true);
  const keys = target.name.split(" ");
  const next = { ...current, pair: null, ...Object.fromEntries(JSON.parse(target.value).map((value, i) => [keys[i], value])) };
  // Drop what the new choice leaves without a meaning.
  const follows = { cue: ["evidence"], field: ["value"], split: ["rank", "leak"] }[target.name] ?? [];
  for (const key of follows) next[key] = null;
  const kept = { split: next.split };
  for (const key of ["cue", "model", "field", "leak", ...Object.keys(next)]) {
    kept[key] = fault({ ...kept, [key]: next[key] }) ? null : next[key];
  }
  return change({ ...kept, page: null });
});

for (const button of all("[data-download]", explorer)) {
  button.onclick = () => {
    const fields = [...new Set(matching.flatMap((pair) => pair.fields.map(({ field }) => field)))];
    const records = matching.map((pair) => ({
      split: pair.split, pair: pair.pair, pair_id: pair.id,
      ...Object.fromEntries(sides.map((side) => [side, pair[side]])),
      label: pair.gold, score: pair.score,
      cues: pair.hits.map(({ cue }) => cue).join(", "),
      evidence: pair.hits.find(({ cue }) => cue === current.cue)?.evidence ?? null,
      ...Object.fromEntries(shownModels().map((name) =>
        [`answer of ${name}`, answerOf(pair, name)?.answer ?? answerOf(pair, name)?.score ?? null])),
      ...Object.fromEntries(fields.map((name) =>
        [`metadata: ${name}`, pair.fields.find(({ field }) => field === name)?.value ?? null])),
    }));
    saveRecords(records, `${catalogue.corpus} ${current.split} pairs`, button.dataset.download);
  };
}
explorer.querySelector("[data-copy-sql]").onclick = ({ target }) => copy(sqlOf(current), target);

let explored = false;
routes.pairs = async (filter) => {
  explored = true;
  await explore(filter);
  reveal(explorer);
  explorer.querySelector(".status").focus({ preventScroll: true });
};
explorer.closest("details").addEventListener("toggle", () => explored || ((explored = true), explore(current)));
