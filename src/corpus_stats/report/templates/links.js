// Links from findings, tables and charts to the pairs behind them, for any section.
//
// A number becomes a link only where the pairs that the link leads to are that many.

const sectionSplit = (element) => element.closest("section").dataset.split ?? catalogue.main;

/** A filter from the names in a row or a mark. Null if the explorer does not know them. */
function filterOf({ subset, model, ...filter }, element) {
  const has = ({ models }) => models.find(({ name, shown }) => model === name || model === shown);
  filter.split ??= sectionSplit(element);
  const split = splitOf(filter);
  if (!split || (model != null && !has(split))) return null;
  if (model != null) filter.model = has(split).name;
  if (subset != null && subset !== "all") filter.rank = `1-${split.subsets.find(([name]) => name === subset)?.[1]}`;
  const ngram = !cueOf(filter) && filter.cue?.match(/^(premise|hypothesis|hypothesis_new):(.+)$/s);
  // An n-gram that is not among the cues is searched for.
  if (ngram) Object.assign(filter, { cue: null, in: ngram[1], q: `"${ngram[2]}"` });
  if (split.labelled < split.rows && (filter.gold ?? filter.pair ?? filter.leak) == null) {
    filter.rows ??= split.labelled ? "labelled" : split.scored ? "scored" : null;
  }
  return fault(filter) ? null : Object.fromEntries(given(filter));
}

const toPairs = (filter) => address("pairs", filter);

function linkFinding(item) {
  const { predicted: answer, ...named } = JSON.parse(item.dataset.pairs);
  const { split, cue, gold, model, field, value, leak, other } = named;
  const of = (names) => filterOf({ split, ...names }, item);
  const see = (filter, text) => filter && item.append(" ", make("a", { href: toPairs(filter), className: "see" }, text));
  // A leak is of a whole item, and the explorer lists options.
  if (leak) return !catalogue.example && see(of({ leak, other }), `See the ${catalogue.noun}s`);
  if (field) return see(of({ field, value }), `See the ${catalogue.noun}s`);
  const counts = [
    { cue, gold, model, answer }, { cue, gold, model }, { cue, model },
    { cue, gold, model, answer, claim: "absent" }, { cue, gold, model, claim: "absent" },
    { model, result: "right" }, { model },
  ].map(of).filter(Boolean);
  const sentence = item.querySelector(".sentence");
  const pieces = sentence.textContent.split(/((?<![\d.,\p{L}_“:+−-])\d{1,3}(?:,\d{3})*(?![\d%\p{L}]|[.,]\d))/u);
  sentence.replaceChildren(...pieces.map((piece, i) => {
    const at = i % 2 ? counts.findIndex((filter) => grouped(total(filter) ?? NaN) === piece) : -1;
    return at < 0 ? piece : make("a", { href: toPairs(counts.splice(at, 1)[0]), className: "count" }, piece);
  }));
  // A family of models has no answers of its own, so its cue's pairs stand in.
  // What a model gets right without the premise is the shortcut. Of any other, the errors tell.
  // A wrong choice among options is not one wrong row, so those are all shown.
  const result = catalogue.example ? null : model === "hypothesis_only" ? "right" : "wrong";
  const main = of(cue == null ? { model, result } : { cue, gold, model, answer }) ?? (cue != null && of({ cue }));
  if (!main || total(main) === 0) return;
  if (main.result && main.rows === "scored") delete main.result;
  const [n, noun] = [total(main), main.result === "wrong" ? "error" : catalogue.noun];
  see(main, n === null ? `See the ${noun}s` : `See ${n === 1 ? "the" : "these"} ${counted(n, noun)}`);
}

const HEADINGS = {
  Split: "split", Cue: "cue", Subset: "subset", Label: "gold", Gold: "gold", "Gold label": "gold",
  Predicted: "answer", Model: "model", Baseline: "model", Column: "field", Field: "field", Value: "value",
};
/** For a column of counts, the keys of its row that it leaves out, and what it adds. */
const COUNTS = {
  "Pairs": {}, "With both": {}, "Pairs with it": {},
  "Right": { result: "right" }, "Wrong": { result: "wrong" }, "Errors": { result: "misled" },
  "With the cue": { gold: null }, "With the label": { cue: null }, "Of": { gold: null },
  "Pairs with the cue": { gold: null },
  "Pairs where the claim holds": { claim: "holds" }, "Counterexamples": { claim: "fails" },
  "Labelled": { rows: "labelled" }, "Scored": { rows: "scored" }, "Unlabelled": { rows: "unlabelled" },
  "No label or score": { rows: "unlabelled" },
};

function linkRow(row, table) {
  const cells = Object.fromEntries(Object.entries(row).map(([heading, cell]) =>
    [heading.replace(/^(Texts|Options)\b/, "Pairs"), cell]));
  const text = (heading) => cells[heading]?.textContent;
  const names = Object.fromEntries(Object.entries(HEADINGS).filter(([heading]) => cells[heading])
    .map(([heading, key]) => [key, text(heading)]));
  if (cells.Corpus && text("Corpus") !== catalogue.corpus) return;
  const link = (heading, filter) => filter && linkCell(cells[heading], toPairs(filter), "See the pairs");
  if (cells["N-gram"]) return link("N-gram", filterOf({ cue: `${text("Side")}:${text("N-gram")}` }, table));
  if (cells.Pair) return link("Pair", filterOf({ split: names.split, pair: text("Pair").replaceAll(",", "") }, table));
  // The catalogue has no counts by metadata or by leak to check a number against.
  if (names.field != null && names.value != null) return link("Value", filterOf(names, table));
  if (cells.Leaking) return !catalogue.example && link("Leaking", filterOf({ split: names.split, leak: text("Kind"), other: text("Found in") }, table));
  let linked = false;
  for (const heading of Object.keys(COUNTS).filter((name) => cells[name] && text(name) !== "0")) {
    const filter = filterOf({ ...names, ...COUNTS[heading] }, table);
    if (filter && grouped(total(filter) ?? NaN) === text(heading)) link(heading, filter);
    linked ||= Boolean(cells[heading].querySelector("a"));
  }
  if (!linked && cells.Cue) link("Cue", filterOf({ split: names.split, cue: names.cue }, table));
}

behindMark = (datum, figure) => {
  const split = splitOf({ split: datum.split ?? sectionSplit(figure) });
  if (!split || (datum.corpus ?? catalogue.corpus) !== catalogue.corpus) return null;
  const names = {
    split: split.name, cue: datum.cue, subset: datum.subset, model: datum.model, pair: datum.pair,
    gold: datum.gold ?? datum.label ?? datum.target_label, answer: datum.predicted,
    evidence: datum.evidence, field: datum.field, value: datum.field == null ? null : datum.value,
  };
  // A chart of intervals calls whatever is on its axis the row.
  if (split.cues.some(([name]) => name === datum.row)) names.cue = datum.row;
  else if (datum.row === "all" || split.subsets.some(([name]) => name === datum.row)) names.subset = datum.row;
  else if (split.models.some(({ name }) => name === datum.row)) Object.assign(names, { model: datum.row, result: "right" });
  else if (datum.row != null && datum.evidence == null) return null;
  if ("reliance" in datum) names.result = "misled";
  if ("accuracy_counter" in datum) names.claim = "fails";
  if (datum.top) names.rank = `1-${datum.top}`;
  if (datum.decile) {
    const edge = (tenth) => Math.ceil((tenth * split.ranked) / 10);
    names.rank = `${edge(datum.decile - 1) + 1}-${edge(datum.decile)}`;
  }
  const filter = given(names).length > 1 && filterOf(names, figure);
  return filter ? toPairs(filter) : null;
};

all("[data-pairs]").forEach(linkFinding);
for (const table of all(".table")) {
  // After the first screen is drawn, and a table at a time.
  pending.push(new Promise((done) => setTimeout(() => done(cellsByHeading(table).forEach((cells) => linkRow(cells, table))))));
}
