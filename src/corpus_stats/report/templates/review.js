// A translation's review: from a book to a chapter to a verse, with search.

const review = document.querySelector(".review");
const LEVELS = ["book", "chapter", "verse"];
const SHOWN = { suspect: [true, "suspect"], sound: [false, "not suspect"], unjudged: [null, "not judged"] };
const heldPassages = unpack(review.querySelector(".packed")).then(({ passages }) => passages);
const rollUps = all(".table").map((table) => [table, cellsByHeading(table)]);
let place = {};
let listed = [];

const toPassages = (filter) => address("passages", filter);
const inPlace = (passage, levels) =>
  levels.every((level) => place[level] == null || String(passage[level]) === place[level]);
// Within a chapter a reader wants the verses in order, and above it the worst first.
const order = () => place.sort ?? (place.chapter == null ? "suspect" : "text");

function fillReviewMenus(passages) {
  const choices = {
    show: [["all", ""], ...Object.entries(SHOWN).filter(([, [value]]) => passages.some(({ suspect }) => suspect === value))
      .map(([name, [, text]]) => [text, name])],
    sort: [["most suspect first", "suspect"], ["as in the text", "text"]],
  };
  LEVELS.forEach((level, depth) => {
    const above = LEVELS.slice(0, depth);
    const own = above.every((name) => place[name] != null) ? passages.filter((p) => inPlace(p, above)) : [];
    const key = level === "book" ? "pair" : level;
    const values = new Set(own.filter((p) => p[level] !== null).sort((a, b) => a[key] - b[key]).map((p) => p[level]));
    choices[level] = [["all", ""], ...[...values].map((value) => [value, value])];
  });
  for (const select of all("select", review)) {
    select.replaceChildren(...choices[select.name].map(([text, value]) => new Option(text, value)));
    select.value = select.name === "sort" ? order() : place[select.name] ?? "";
    select.parentNode.hidden = select.length < 2;
  }
}

function drawPassage(passage) {
  const wanted = patterns(place.q);
  const side = (caption, text, spans) => [caption, text, [...fromPython(text, JSON.parse(spans)), ...foundSpans(text, wanted)]];
  const { book, chapter, verse } = passage;
  const link = book === null ? [] : [make("a", { href: toPassages({ book, chapter, verse }) }, make("bdi", {}, `${book} ${chapter}:${verse}`))];
  const tags = passage.tags.map((tag) =>
    make("span", { className: "badge" }, make("bdi", {}, ...marked(tag, foundSpans(tag, wanted)))));
  return pairItem([...link, ...tags], [
    side("Reference", passage.premise, passage.premise_spans),
    side("Translation", passage.hypothesis, passage.hypothesis_spans),
  ]);
}

async function drill(filter, typing = false) {
  const passages = await heldPassages;
  place = Object.fromEntries(given(filter).filter(([, value]) => value !== ""));
  const wanted = patterns(place.q);
  listed = passages.filter((passage) => inPlace(passage, LEVELS)
    && (!Object.hasOwn(SHOWN, place.show) || passage.suspect === SHOWN[place.show][0])
    && wanted.every((pattern) => [passage.premise, passage.hypothesis, ...passage.tags].some((text) => holds(text, pattern))));
  if (order() === "text") listed.sort((a, b) => (place.book == null ? 0 : a.chapter - b.chapter || a.verse - b.verse) || a.pair - b.pair);
  if (!typing) {
    fillReviewMenus(passages);
    review.querySelector("input").value = place.q ?? "";
  }
  const where = (levels) => ["", " ", ":"].map((join, i) => (place[levels[i]] == null ? "" : join + place[levels[i]])).join("");
  const suspect = listed.filter((passage) => passage.suspect).length;
  review.querySelector(".status span").textContent =
    `${counted(listed.length, "passage")}${place.book == null ? "" : ` in ${where(LEVELS)}`}, ${grouped(suspect)} suspect.`;
  const above = LEVELS.filter((level) => place[level] != null).slice(0, -1);
  Object.assign(review.querySelector(".status a"), {
    hidden: place.book == null,
    href: toPassages(Object.fromEntries(above.map((level) => [level, place[level]]))),
    textContent: `Up to ${where(above) || "all books"}`,
  });
  for (const [table, rows] of rollUps.filter(([, [first]]) => first.Chapter)) {
    for (const { Book } of rows) Book.parentNode.toggleAttribute("data-outside", place.book != null && Book.textContent !== place.book);
    searchTable(table);
  }
  showPage(review, listed, drawPassage, place.page, Number(review.dataset.size), (page) => move({ page }));
}

async function move(part, typing) {
  await drill({ ...place, page: null, ...part }, typing);
  remember("passages", place);
}

review.addEventListener("input", ({ target: { name, value } }) => {
  const below = LEVELS.includes(name) ? LEVELS.slice(LEVELS.indexOf(name) + 1) : [];
  move({ [name]: value, ...Object.fromEntries(below.map((level) => [level, null])) }, name === "q");
});
for (const button of all("[data-download]", review)) {
  button.onclick = () => saveRecords(listed.map(({ pair, book, chapter, verse, suspect, premise, hypothesis, tags }) => (
    { Row: pair + 1, Book: book, Chapter: chapter, Verse: verse, Suspect: suspect, Reference: premise, Translation: hypothesis, Notes: tags.join("; ") }
  )), document.title, button.dataset.download);
}
for (const cells of rollUps.flatMap(([, rows]) => rows)) {
  const filter = { book: cells.Book.textContent, chapter: cells.Chapter?.textContent };
  linkCell(cells.Chapter ?? cells.Book, toPassages(filter), "See its passages");
  for (const [heading, show] of [["Passages", null], ["Suspect", "suspect"], ["Not judged", "unjudged"]]) {
    if (cells[heading] && cells[heading].textContent !== "0") linkCell(cells[heading], toPassages({ ...filter, show }), "See them");
  }
}

routes.passages = async (filter) => {
  await drill(filter);
  // A book leads to its chapters, unless the link asks for particular passages.
  const chapters = Object.keys(place).join() === "book" && rollUps.at(-1)?.[0];
  const target = chapters ? chapters.querySelector(".scroll") : review.querySelector(".status");
  (chapters ? chapters.parentNode : review).scrollIntoView();
  target.focus({ preventScroll: true });
};
pending.push(drill({}));
// Back, from the first link that was followed, leads to an address with no filter.
addEventListener("hashchange", () => location.hash || drill({}));
