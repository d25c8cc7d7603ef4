// Links from findings, tables and charts to the examples behind them, for any section.
//
// A number becomes a link only once its list has been counted: it is that many, or the link says
// that it is a sample.

const splitAt = (element) => element.closest("[data-split]")?.dataset.split ?? catalogue.main;
const stored = new Map(Object.entries(catalogue.shown).map(([name, text]) => [text, name]));

/** A filter from the names in a row or a mark. Null if the explorer does not know them. */
function filterOf({ subset, model, cue, ...filter }, element) {
  filter.split ??= splitAt(element);
  const split = splitOf(filter);
  if (!split) return null;
  if (model != null) filter.model = split.models.find(({ name, shown: text }) => [name, text].includes(model))?.name ?? model;
  if (cue != null) filter.cue = stored.get(cue) ?? (sides.length === 1 ? cue.replace(/^“(.*)”$/s, "hypothesis:$1") : cue);
  if (subset != null && subset !== "all") filter.rank = `1-${split.subsets.find(([name]) => name === subset)?.[1]}`;
  return fault(filter) ? null : Object.fromEntries(given(filter));
}

/** Tables and charts count only what has a label or, failing that, a score. */
function judged(filter) {
  const split = filter && splitOf(filter);
  if (!split || ["gold", "rows", "leak", "defect", "example"].some((key) => key in filter)) return filter;
  const some = split.labelled < split.rows || (hasOptions && (split.keyless ??= split.examples.some(({ gold }) => gold === null)));
  return some && (split.labelled || split.scored) ? { ...filter, rows: split.labelled ? "labelled" : "scored" } : filter;
}

const heldCounts = new Map();

/**
 * A link's properties, and the number that the corpus has. Null if its list would be empty, or is
 * not the `n` promised. Where nothing can check that, `sure` says whether `n` is this filter's.
 */
function promise(filter, n = null, sure = true) {
  if (!filter) return null;
  const key = toList(filter);
  const held = heldCounts.get(key) ?? heldCounts.set(key, listed(filter).length).get(key);
  const known = inCorpus(filter, held);
  if (!held || (n !== null && (known === null ? !sure || held > n : known !== n))) return null;
  const size = known ?? n;
  const sample = size !== held;
  const title = sample ? `A sample of ${grouped(held)}${size === null ? "" : ` of these ${grouped(size)}`}` : `See the ${noun}s`;
  return { size, sample, link: { href: toList({ ...filter, of: known === null ? n : null }), title, className: sample ? "count sample" : "count" } };
}

function linkFinding(item) {
  const lists = JSON.parse(item.dataset.lists).map(([n, query]) =>
    [n, promise(filterOf(Object.fromEntries(new URLSearchParams(query)), item), n)]).filter(([, found]) => found);
  if (!lists.length) return;
  const [[, { size, sample, link }]] = lists;
  const sentence = item.querySelector(".sentence");
  const pieces = sentence?.textContent.split(/((?<![\d.,\p{L}_“:#+−-])\d{1,3}(?:,\d{3})*(?![\d%\p{L}]|[.,]\d))/u);
  sentence?.replaceChildren(...pieces.map((piece, i) => {
    const at = i % 2 ? lists.findIndex(([n]) => n !== null && grouped(n) === piece) : -1;
    return at < 0 ? piece : make("a", lists.splice(at, 1)[0][1].link, piece);
  }));
  // The paper's cues share a line, which has no room for more words.
  const lead = item.querySelector(".lead");
  if (lead) return lead.replaceChildren(make("a", { ...link, className: sample ? "sample" : "" }, lead.textContent));
  const errors = new URLSearchParams(link.href).get("result") === "wrong" ? ` error${size === 1 ? "" : "s"}` : "";
  const these = size === null ? "" : size === 1 ? `this${errors || " one"}` : `these ${grouped(size)}${errors}`;
  item.append(" ", make("a", { ...link, className: "see" }, `See ${sample ? `a sample${these && " of "}` : ""}${these}`));
}

const HEADINGS = {
  Split: "split", Part: "part", Cue: "cue", Subset: "subset", Label: "gold", Gold: "gold", "Gold label": "gold", Defect: "defect",
  Predicted: "answer", Model: "model", Baseline: "model", Column: "field", Field: "field", Value: "value", "Found in": "other",
};
/** For a column of counts, the keys of its row that it leaves out, and what it adds. */
const COUNTS = {
  "Pairs": {}, "With both": {}, "Pairs with it": { rows: "scored" }, "Rows": {},
  "Right": { result: "right" }, "Wrong": { result: "wrong" }, "Errors": { result: "misled" },
  "With the cue": { gold: null }, "With the label": { cue: null }, "Of": { gold: null }, "Pairs with the cue": { gold: null },
  "Pairs where the claim holds": { claim: "holds" }, "Counterexamples": { claim: "fails" },
  "Labelled": { rows: "labelled" }, "Scored": { rows: "scored" }, "Unlabelled": { rows: "unlabelled" }, "No label or score": { rows: "unlabelled" },
};
/** The same, for headings that mean one thing wherever they stand. */
const SURE_COUNTS = {
  "Leaking": {}, "With a defect": { defect: "any" }, "Applicable items": {}, "Applies to": { gold: null },
  "With that label": hasOptions ? { claim: "right" } : {},
  "Items where it is right": { claim: "right", result: "parsed" }, "Items where it is wrong": { claim: "wrong", result: "parsed" },
  "Flips": { result: "flips" }, "First shown both times": { result: "first" }, "Last shown both times": { result: "last" },
};

function linkRow(row, table) {
  const text = (heading) => row[heading]?.textContent;
  const number = (heading) => (/^[\d,]+$/.test(text(heading)) ? Number(text(heading).replaceAll(",", "")) : NaN);
  if (row.Corpus && text("Corpus") !== catalogue.corpus) return;
  const names = Object.fromEntries(Object.entries(HEADINGS).filter(([heading]) => row[heading]).map(([heading, key]) => [key, text(heading)]));
  const link = (heading, found) => found && (linkCell(row[heading], found.link), true);
  const { numbers } = table.dataset;
  if (numbers) {
    const found = promise(filterOf({ split: names.split, example: number(numbers) }, table));
    return found && linkCell(row[numbers], { href: found.link.href, title: `See the whole ${noun}` });
  }
  // Among options, a table's label is that of the cue's option, and not the item's key.
  if (hasOptions && row.Label) delete names.gold;
  if (row.Leaking) names.leak = stored.get(text("Kind")) ?? text("Kind");
  if (row["N-gram"]) Object.assign(names, { cue: `${text("Side") ?? "hypothesis"}:${text("N-gram")}`, gold: null });
  const plain = row["N-gram"] || row.Defect || row.Value || row.Part;
  let linked = false;
  for (const heading of Object.keys(row).filter(number)) {
    const usual = heading.replace(/^(Texts|Items|Questions)\b/, "Pairs");
    const right = heading === "Right" && row["Applicable items"] && { claim: "right" };
    const sure = right || SURE_COUNTS[heading];
    const keys = sure ?? COUNTS[usual];
    if (!keys) continue;
    const [filter, n, trusted] = [filterOf({ ...names, ...keys }, table), number(heading), Boolean(sure || plain)];
    // A part's size is of all its examples, and any other count of those that can be judged.
    const found = (row["With a defect"] ? null : promise(judged(filter), n, trusted)) ?? promise(filter, n, Boolean(row["With a defect"]));
    linked = link(heading, found) || linked;
  }
  if (!linked && row.Cue) link("Cue", promise(judged(filterOf({ split: names.split, cue: names.cue }, table))));
}

behindMark = (datum, figure, type) => {
  const split = splitOf({ split: datum.split ?? splitAt(figure) });
  // Vega draws a tick as a rectangle. That of a base rate stands for no list of its own.
  const tick = type === "rect";
  if (!split?.examples || (datum.corpus ?? catalogue.corpus) !== catalogue.corpus || (tick && "reference" in datum)) return null;
  const names = {
    split: split.name, part: datum.part, cue: datum.cue, subset: datum.subset, model: datum.model,
    gold: hasOptions ? null : datum.gold ?? datum.label ?? datum.target_label, answer: datum.predicted,
    evidence: datum.evidence, field: datum.field, value: datum.field == null ? null : datum.value,
  };
  // A chart of intervals calls whatever is on its axis the row.
  const row = stored.get(datum.row) ?? datum.row;
  if (split.cues.some(([name]) => name === row)) names.cue = row;
  else if (row === "all" || split.subsets.some(([name]) => name === row)) names.subset = row;
  else if (split.models.some(({ name }) => name === row)) Object.assign(names, { model: row, result: "right" });
  else if (row != null && datum.evidence == null) return null;
  if ("reliance" in datum) names.result = "misled";
  if ("accuracy_counter" in datum) names.claim = { rect: "holds", symbol: "fails" }[type];
  if ("mean_without" in datum && tick) names.claim = "absent";
  if (datum.top) names.rank = `1-${datum.top}`;
  if (datum.decile) {
    const edge = (tenth) => Math.ceil((tenth * split.ranked) / 10);
    names.rank = `${edge(datum.decile - 1) + 1}-${edge(datum.decile)}`;
  }
  return given(names).length > 1 ? promise(judged(filterOf(names, figure)))?.link.href ?? null : null;
};

const probes = all(".part").find((part) => part.querySelector("summary")?.textContent.startsWith("Probes")) ?? document.querySelector("#in-models");
for (const item of probes ? all("[data-probe]") : []) {
  probes.id ||= "probes";
  item.append(" ", make("a", { href: `#${probes.id}`, className: "see" }, "See the probe"));
}

pending.push(holding.then(async () => {
  all("[data-lists]").forEach(linkFinding);
  for (const item of all("[data-source]")) {
    const [split, example] = JSON.parse(item.dataset.source);
    const [found, text] = [promise({ split, example }), `${noun} ${example}`];
    item.firstChild.prepend(found ? make("a", { href: found.link.href }, text) : badge(text), " ");
  }
  // After the first screen is drawn, and a few rows at a time.
  for (const table of all(".table")) {
    for (const [n, row] of cellsByHeading(table).entries()) {
      if (n % 200 === 0) await new Promise((resume) => setTimeout(resume));
      linkRow(row, table);
    }
  }
}));
