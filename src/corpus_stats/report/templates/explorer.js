// The explorer: its controls, its list and its downloads.

const explorer = document.querySelector(".explorer");
const ON_A_PAGE = 25;
let current = { split: catalogue.main };
let matching = [];

const negated = (value) => (value == null ? null : -value);
const lengthOf = (example) => sides.flatMap((side) => textsOf(example, side)).reduce((sum, text) => sum + text.length, 0);
const SORTS = {
  overlap: ["Most overlap", ({ rank, overlap }) => (overlap == null ? null : (rank ?? 0) / 1e12 - overlap)],
  "-overlap": ["Least overlap", ({ rank, overlap }) => (overlap == null ? null : overlap - (rank ?? 0) / 1e12)],
  confidence: ["Most confident", (example) => negated(answerOf(example, current.model)?.confidence)],
  "-confidence": ["Least confident", (example) => answerOf(example, current.model)?.confidence],
  score: ["Highest score", ({ score }) => negated(score)],
  "-score": ["Lowest score", ({ score }) => score],
  length: ["Longest", (example) => -lengthOf(example)],
  "-length": ["Shortest", lengthOf],
};

/** For each menu, its choices: a text, and the part of a filter that it stands for. */
function menus(split) {
  const own = split.examples;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const distinct = (values) => [...new Set(values)].filter((value) => value != null);
  const each = (key, values, name = String) => distinct(values).map((value) => [name(value), { [key]: value }]);
  const sorted = (values) => distinct(values).sort(compare);
  const when = (condition, choices) => (condition ? choices : []);
  /** Those of these values that leave some example in the list. */
  const useful = (key, values, names, filter = {}) =>
    each(key, values.filter((value) => listed({ split: split.name, ...filter, [key]: value }).length), (value) => names[value]);
  const { cue, model } = current;
  const claims = cueOf(current)?.[1] != null && split.labelled;
  const models = (key) => split.models.map(({ name, shown: text }) => [text, { [key]: name }]);
  const flaws = own.flatMap((example) => example.flaws);
  const partly = (count) => count > 0 && count < split.rows;
  return {
    split: each("split", catalogue.splits.map(({ name }) => name)),
    part: [["any", {}], ...each("part", sorted(own.map(({ part }) => part)))],
    cue: [["any", {}], ...each("cue", [...split.cues.map(([name]) => name), cue], cueName)],
    "claim evidence": [["with the cue", {}], ...each("claim", [
      ...when(cue != null && split.labelled && hasOptions, ["right", "wrong"]), ...when(claims && hasClasses, ["holds", "fails"]), ...when(cue != null, ["absent"]),
    ], (claim) => CLAIMS[claim])],
    "gold rows": [["any", {}], ...when(split.labelled && !isOpen, each("gold", hasClasses ? catalogue.labels : sorted(own.map(({ gold }) => gold)))),
      ...useful("rows", [...when(partly(split.labelled), ["labelled"]), ...when(partly(split.scored), ["scored"]), ...when(split.labelled || split.scored, ["unlabelled", "outvoted"])], ROWS)],
    model: [["none", {}], ...models("model")],
    "answer result": [["any", {}],
      ...when(model != null, model != null && useful("result", ["right", "wrong", "partly", "flips", "first", "last"], RESULTS, { model })),
      ...when(model != null && claims && hasClasses, [[RESULTS.misled, { result: "misled" }]]),
      ...each("answer", sorted(own.map((example) => answerOf(example, model)?.answer)).filter((answer) => !isOpen || answer === UNPARSED))],
    versus: [["no matter", {}], ...when(model != null && split.labelled, models("versus").filter(([, { versus }]) => versus !== model))],
    defect: [["no matter", {}], ...each("defect", flaws.filter(({ other }) => other === null).flatMap(({ kind }) => ["any", kind]), spaced)],
    "leak other": [["no matter", {}], ...distinct(flaws.map(({ other }) => other)).flatMap((other) =>
      ["any", ...distinct(flaws.filter((leak) => leak.other === other).map(({ kind }) => kind))]
        .map((leak) => [`${other}: ${leakName(leak)}`, { leak, other }]))],
    rank: [["any", {}], ...when(own.some(({ rank }) => rank != null), split.subsets.map(([, n]) => [`top ${grouped(n)}`, { rank: `1-${n}` }]))],
    field: [["none", {}], ...each("field", split.columns)],
    value: [["any", {}], ...each("value", sorted(own.map(({ fields }) => fields.find(({ field }) => field === current.field)?.value)))],
    in: [["anywhere", {}], ...when(sides.length > 1, each("in", sides, (side) => catalogue.captions[side].toLowerCase())),
      ...when(sides.length > 1 && hasClasses, [["hypothesis only", { in: "hypothesis_new" }]])],
    sort: [["File order", {}], ...each("sort", Object.keys(SORTS).filter((name) => own.some((example) => SORTS[name][1](example) != null)), (name) => SORTS[name][0])],
  };
}

function fillControls() {
  const split = splitOf(current);
  const choices = menus(split);
  for (const select of all("select", explorer)) {
    const keys = select.name.split(" ");
    const value = (part) => JSON.stringify(keys.map((key) => part[key] ?? null));
    const options = choices[select.name].map(([text, part]) => new Option(text, value(part)));
    if (!options.some((option) => option.value === value(current))) {
      // A link can ask for more than the menu offers, such as any range of ranks.
      const name = (key) => ({ rows: ROWS, result: RESULTS, claim: CLAIMS })[key]?.[current[key]] ?? (key === "leak" ? leakName(current.leak) : current[key]);
      options.push(new Option(keys.filter((key) => current[key] != null).map(name).join(", "), value(current)));
    }
    select.replaceChildren(...options);
    select.value = value(current);
    // In a corpus of scores, that they have one is no choice of label.
    select.parentNode.hidden = options.length < 2 || (keys[0] === "gold" && !split.labelled && split.scored === split.rows);
  }
  for (const input of all("input", explorer)) {
    input.value = current[input.name] ?? "";
    if (input.name !== "q") input.parentNode.hidden = !split.examples.some((example) => example[input.name.slice(4)] != null);
  }
}

const isSample = () => inCorpus(current, matching.length) !== matching.length;

function summary() {
  const [split, n] = [splitOf(current), matching.length];
  const head = `${counted(n, noun)} of ${split.name}`;
  if (!isSample()) return `${head}${n ? "" : ": none match"}.`;
  const among = inCorpus(current, n) !== null ? `a sample of the ${grouped(inCorpus(current, n))} that match`
    : `from the sample of ${grouped(split.held)} of its ${grouped(split.size)} that this page holds`;
  return `${head}, ${among}. The SQL gives them all.`;
}

async function explore(filter, typing = false) {
  await holding;
  filter = Object.fromEntries(given({ split: catalogue.main, ...filter }).filter(([key, value]) => value !== "" || key === "value"));
  const wrong = fault(filter);
  current = wrong ? { split: splitOf(filter)?.name ?? catalogue.main } : filter;
  matching = wrong ? [] : listed(current);
  if (Object.hasOwn(SORTS, current.sort)) {
    const keys = new Map(matching.map((example) => [example, SORTS[current.sort][1](example) ?? Number.MAX_VALUE]));
    matching.sort((a, b) => keys.get(a) - keys.get(b));
  }
  if (!typing) fillControls();
  const [part, words] = [(name) => explorer.querySelector(name), inWords(current)];
  explorer.classList.toggle("filtered", Boolean(words));
  part(".status span").textContent = wrong ?? summary();
  Object.assign(part(".status a"), { href: toList({ split: current.split }), hidden: !wrong && !words });
  part(".filter").textContent = words && `Filter: ${words}.`;
  part(".definition").textContent = Object.hasOwn(catalogue.definitions, current.cue) ? `${shown(current.cue)}: ${catalogue.definitions[current.cue]}` : "";
  part(".sampling").hidden = !isSample();
  showQuery(part(".query"), sqlOf(current));
  showPage(explorer, matching, (example) => drawExample(example, current), current.page, ON_A_PAGE, (page) => change({ page }));
}

async function change(part, typing) {
  await explore({ ...current, page: null, ...part }, typing);
  remember("pairs", current);
}

explorer.addEventListener("input", ({ target }) => {
  const unpinned = { pair: null, example: null, of: null };
  if (target.matches("input")) return change({ ...unpinned, [target.name]: target.value }, true);
  const keys = target.name.split(" ");
  const chosen = Object.fromEntries(JSON.parse(target.value).map((value, i) => [keys[i], value]));
  const next = { ...current, ...(target.name === "sort" ? {} : unpinned), ...chosen };
  // Drop what the new choice leaves without a meaning.
  const follows = { cue: ["evidence"], field: ["value"], split: ["rank", "leak", "part", "defect"] }[target.name] ?? [];
  for (const key of follows) next[key] = null;
  const kept = { split: next.split };
  for (const key of ["cue", "model", "field", "leak", ...Object.keys(next)]) {
    kept[key] = fault({ ...kept, [key]: next[key] }) ? null : next[key];
  }
  return change({ ...kept, page: null });
});

for (const button of all("[data-download]", explorer)) {
  button.onclick = () => saveRecords(
    recordsOf(matching, current), `${catalogue.corpus} ${current.split} ${noun}s${isSample() ? " sample" : ""}`, button.dataset.download);
}

let explored = false;
routes.pairs = async (filter) => {
  explored = true;
  await explore(filter);
  reveal(explorer);
  explorer.querySelector(".status").focus({ preventScroll: true });
};
explorer.closest("details").addEventListener("toggle", () => explored || ((explored = true), explore(current)));
// Back, from the first link that was followed, leads to an address with no filter.
addEventListener("hashchange", () => explored && !location.hash.startsWith("#pairs") && explore({ split: current.split }));
