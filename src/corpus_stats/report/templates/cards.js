// One whole example: as a card in the list, and as a record in a download.

const toList = (filter) => address("pairs", filter);

/** The user's models, and any of ours that the filter names. */
const modelsShown = (filter) => splitOf(filter).models.filter(({ name, own }) => own || [filter.model, filter.versus].includes(name));
const answersShown = (example, filter) => modelsShown(filter).map(({ name }) => answerOf(example, name)).filter(Boolean);

/** A text with the evidence of the filter's cue, and the words searched for. */
function textNodes(text, side, hit, filter) {
  const edges = hit?.[side] ? hit[side].split(",").map(Number) : [];
  const evidence = fromPython(text, edges.flatMap((start, i) => (i % 2 ? [] : [[start, edges[i + 1], "a"]])));
  const [of, words] = (!cueOf(filter) && ngramOf(filter.cue)) || [];
  if (of?.startsWith(side)) evidence.push(...foundSpans(text, patterns(`"${words}"`, "(?!n['’]t)")).map(([start, end]) => [start, end, "a"]));
  return excerpt(text, [...evidence, ...(searched(filter)[0].includes(side) ? foundSpans(text, patterns(filter.q)) : [])]);
}

const cueLinks = (example, hits) => hits.map(({ cue }) =>
  make("a", { href: toList({ split: example.split, cue, example: example.example }), title: "Mark its evidence" }, shown(cue)));

/** A leak or a defect, which leads to the example that it copies if the page holds that. */
function flawTag(example, { kind, other, copied }) {
  const split = other ?? example.split;
  const text = other === null ? `${spaced(kind)}${copied === null ? "" : ` of ${noun} ${copied}`}` : `${spaced(kind)} in ${other}`;
  return splitOf({ split }).byNumber.has(copied) ? make("a", { href: toList({ split, example: copied }) }, text) : badge(text, "wrong");
}

function optionRows(example, filter) {
  const [hit, answers] = [hitOf(example, filter.cue), answersShown(example, filter)];
  const pickers = (test, className) => answers.filter(test).map(({ model, answer, flip }) => {
    const how = (option) => (flip ? ` (${flip[0] === option ? "in this order" : "in reverse order"})` : answer.includes(",") ? " (tied)" : "");
    return (option) => badge(`${shown(model)}${how(option)}`, className);
  });
  const rows = example.options.map(({ text }, option) => {
    const [key, own] = [isKey(example, option), hit?.option === option ? hit : null];
    const picked = pickers(({ answer }) => answer.split(",").includes(letter(option)), example.gold === null ? "" : key ? "right" : "wrong");
    // Every option has a position, so that is no news.
    const others = example.hits.filter((other) => other.option === option && other !== hit && !/^position_\d+$/.test(other.cue));
    const notes = [
      ...(own ? [make("mark", { className: "a" }, shown(own.cue))] : []), ...cueLinks(example, others),
      ...(picked.length ? ["Picked by", ...picked.map((draw) => draw(option))] : []),
    ];
    const nodes = [make("span", {}, ...textNodes(text, "hypothesis", own, filter)), make("div", { className: "notes" }, ...notes.flatMap((note) => [note, " "]))];
    return [`${letter(option)}${key ? " ✓ key" : ""}`, nodes, key ? "key" : ""];
  });
  const silent = answers.filter(({ answer }) => answer === UNPARSED).map(({ model }) => shown(model));
  return silent.length ? [...rows, ["No answer", [silent.join(", ")]]] : rows;
}

const verdictOf = (credit) => (credit === null ? "" : credit === 1 ? "right" : credit ? "partly right" : "wrong");

function drawExample(example, filter) {
  const [hit, answers] = [hitOf(example, filter.cue), answersShown(example, filter)];
  const when = (condition, ...items) => (condition ? items : []);
  const rows = sides.slice(0, hasOptions ? 1 : 2).map((side) => [catalogue.captions[side], textNodes(example[side], side, hit, filter)]);
  const tags = [
    `${noun} ${example.example}`,
    ...when(!hasClasses && example.id !== null, example.id),
    ...when(example.part !== null, example.part),
    ...when(hasClasses && example.gold !== null, `gold: ${example.gold}`),
    ...when(example.score !== null, `score ${example.score}`),
    ...when(example.overlap != null && (example.score !== null || /overlap/.test(Object.entries(filter))), `overlap ${example.overlap}`),
    ...example.fields.filter(({ field }) => field === filter.field).map(({ field, value }) => `${field}: ${value}`),
  ];
  if (hasOptions) rows.push(...optionRows(example, filter));
  else if (isOpen) {
    rows.push(["Reference", [example.gold ?? "none"], "key"], ...answers.map(({ model, answer, credit }) =>
      [model, [answer, " ", ...when(credit !== null, badge(verdictOf(credit), credit % 1 ? "" : verdictOf(credit)))]]));
  } else {
    tags.push(...answers.map((said) => badge(
      `${shown(said.model)}: ${[said.answer, said.score].filter((part) => part !== null).join(", ")}`
        + (said.confidence === null ? "" : ` (${(100 * said.confidence).toFixed(1)}%)`),
      verdictOf(creditOf(example, said)))));
  }
  const flaws = [...defectsOf(example), ...leaksOf(example, filter)].map((flaw) => flawTag(example, flaw));
  return card([...tags, ...flaws, ...(hasOptions ? [] : cueLinks(example, example.hits.filter((other) => other !== hit)))], rows);
}

/** Every record has the same columns, named as the corpus's kind names them. */
function recordsOf(examples, filter) {
  const fields = [...splitOf(filter).columns];
  const letters = Array.from({ length: examples.reduce((most, { options }) => Math.max(most, options.length), 0) }, (_, n) => letter(n));
  const some = (name) => splitOf(filter).examples.some((example) => example[name] !== null);
  const [number, optional] = [hasOptions || sides.length > 1 ? noun : "row", ["score", "part"].filter((name) => some(name) || (name === "score" && hasClasses))];
  return examples.map((example) => Object.fromEntries([
    ["split", example.split], [number, example.example], [`${number}_id`, example.id],
    ...sides.slice(0, hasOptions ? 1 : 2).map((side) => [catalogue.captions[side].toLowerCase(), example[side]]),
    ...letters.map((name, n) => [name, example.options[n]?.text ?? null]),
    [isOpen ? "reference" : GOLD, example.gold],
    ...optional.map((name) => [name, example[name]]),
    ["cues", example.hits.map(({ cue, option }) => shown(cue) + (hasOptions ? ` (${letter(option)})` : "")).join(", ")],
    ["evidence", hitOf(example, filter.cue)?.evidence ?? null],
    ...modelsShown(filter).map(({ name }) => [`answer of ${shown(name)}`, answerOf(example, name)?.answer ?? answerOf(example, name)?.score ?? null]),
    ...fields.map((name) => [`metadata: ${name}`, example.fields.find(({ field }) => field === name)?.value ?? null]),
  ]));
}
