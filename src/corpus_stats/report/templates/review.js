// A translation's review: from a book to a chapter to a verse, with search.

const review = document.querySelector(".review");
const LEVELS = ["book", "chapter", "verse"];
const ONE_CHAPTER = ["obadiah", "philemon", "2john", "3john", "jude"];
const SHOWN = { suspect: [true, "suspect"], sound: [false, "not suspect"], unjudged: [null, "not judged"] };
const heldPassages = unpack(review.querySelector(".packed"));
const rollUps = all(".table").map((table) => [table, cellsByHeading(table)]);
let place = {};
let listed = [];

const toPassages = (filter) => address("passages", filter);
const span = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => from + n);

/** Whether a passage, which may be a range of verses, is in a book, a chapter or a verse. */
function covers(passage, { book, chapter, verse }) {
  if (book == null || passage.book !== book) return book == null;
  const at = (c, v) => 1000 * c + Number(v);
  const [from, to] = [at(passage.chapter, passage.verse ?? 0), at(passage.last_chapter, passage.last_verse ?? 999)];
  return chapter == null || (from <= at(chapter, verse ?? 999) && at(chapter, verse ?? 0) <= to);
}

function referenceOf({ book, chapter, verse, last_chapter: lastChapter, last_verse: lastVerse }) {
  const last = [lastChapter === chapter ? null : lastChapter, lastChapter === chapter && lastVerse === verse ? null : lastVerse];
  const [from, to] = [[chapter, verse], last].map((numbers) => numbers.filter((n) => n !== null).join(":"));
  return `${book} ${from}${to && `-${to}`}`;
}

/** The places that a search may name, such as "Genesis 3:22" where the file has "GEN 3:22". */
function placesNamed(query, books) {
  const [, name, first, second] = query?.trim().match(/^["“]?(\d?[^\d"“”]+?)\s*(?:(\d+)(?:[:.](\d+)?)?)?["”]?$/) ?? [];
  const folded = name?.replace(/[\s.]/g, "").toLowerCase();
  const exact = books.filter((book) => book.name === folded);
  const meant = exact.length || !first ? exact : books.filter((book) => folded.length > 1 && book.name.startsWith(folded));
  return meant.flatMap(({ book }) => [{ book, chapter: first, verse: second },
    ...(first && !second && books.some((own) => own.book === book && ONE_CHAPTER.includes(own.name)) ? [{ book, chapter: 1, verse: first }] : [])]);
}

// Within a chapter a reader wants the verses in order, and above it the worst first.
const order = () => place.sort ?? (place.chapter == null ? "suspect" : "text");

function fillReviewMenus(passages) {
  const choices = {
    show: [["all", ""], ...Object.entries(SHOWN).filter(([, [value]]) => passages.some(({ suspect }) => suspect === value))
      .map(([name, [, text]]) => [text, name])],
    sort: [["most suspect first", "suspect"], ["as in the text", "text"]],
  };
  const within = (...levels) => (levels.every((level) => place[level] != null)
    ? passages.filter((passage) => covers(passage, Object.fromEntries(levels.map((level) => [level, place[level]])))) : []);
  const versesOf = ({ chapter, verse, last_chapter: lastChapter, last_verse: lastVerse }) =>
    (verse === null ? [] : chapter === lastChapter ? span(verse, lastVerse) : chapter === Number(place.chapter) ? [verse] : span(1, lastVerse));
  const values = {
    book: passages.toSorted((a, b) => a.pair - b.pair).map(({ book }) => book).filter((book) => book !== null),
    chapter: within("book").flatMap((passage) => span(passage.chapter, passage.last_chapter)).sort((a, b) => a - b),
    verse: within("book", "chapter").flatMap(versesOf).sort((a, b) => a - b),
  };
  for (const level of LEVELS) choices[level] = [["all", ""], ...[...new Set(values[level])].map((value) => [value, value])];
  for (const select of all("select", review)) {
    select.replaceChildren(...choices[select.name].map(([text, value]) => new Option(text, value)));
    select.value = select.name === "sort" ? order() : place[select.name] ?? "";
    select.parentNode.hidden = select.length < 2;
  }
}

function drawPassage(passage) {
  const wanted = patterns(place.q);
  const side = (caption, text, spans) => [caption, excerpt(text, [...fromPython(text, JSON.parse(spans)), ...foundSpans(text, wanted)])];
  const { book, chapter, verse } = passage;
  const link = book === null ? [] : [make("a", { href: toPassages({ book, chapter, verse }) }, make("bdi", {}, referenceOf(passage)))];
  const tags = passage.tags.map((tag) =>
    make("span", { className: "badge" }, make("bdi", {}, ...marked(tag, foundSpans(tag, wanted)))));
  const item = card([...link, ...tags], [
    side("Reference", passage.premise, passage.premise_spans),
    side("Translation", passage.hypothesis, passage.hypothesis_spans),
  ]);
  return Object.assign(item, { className: passage.suspect ? "flagged" : "" });
}

async function drill(filter, typing = false) {
  const { passages, books } = await heldPassages;
  place = Object.fromEntries(given(filter).filter(([, value]) => value !== ""));
  const [wanted, named] = [patterns(place.q), placesNamed(place.q, books)];
  const hasWords = (passage) => wanted.every((pattern) =>
    [passage.premise, passage.hypothesis, passage.book ?? "", ...passage.tags].some((text) => holds(text, pattern)));
  // "John" may be a word, but "John 3" is a place.
  const found = (passage) => named.some((own) => covers(passage, own)) || (!named[0]?.chapter && hasWords(passage));
  listed = passages.filter((passage) => covers(passage, place)
    && (!Object.hasOwn(SHOWN, place.show) || passage.suspect === SHOWN[place.show][0])
    && found(passage));
  if (order() === "text") listed.sort((a, b) => (place.book == null ? 0 : a.chapter - b.chapter || a.verse - b.verse) || a.pair - b.pair);
  if (!typing) {
    fillReviewMenus(passages);
    review.querySelector("input").value = place.q ?? "";
  }
  const where = (levels) => ["", " ", ":"].map((join, i) => (place[levels[i]] == null ? "" : join + place[levels[i]])).join("");
  const suspect = listed.filter((passage) => passage.suspect).length;
  review.querySelector(".status span").textContent =
    `${counted(listed.length, "passage")}${place.book == null ? "" : ` in ${where(LEVELS)}`}, ${grouped(suspect)} suspect.`;
  const words = [Object.hasOwn(SHOWN, place.show) && SHOWN[place.show][1], place.q && `a search for ${place.q}`].filter(Boolean).join("; ");
  review.querySelector(".filter").textContent = words && `Filter: ${words}.`;
  review.classList.toggle("filtered", Boolean(words) || place.book != null);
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
  linkCell(cells.Chapter ?? cells.Book, { href: toPassages(filter), title: "See its passages" });
  for (const [heading, show] of [["Passages", null], ["Suspect", "suspect"], ["Not judged", "unjudged"]]) {
    if (cells[heading] && cells[heading].textContent !== "0") linkCell(cells[heading], { href: toPassages({ ...filter, show, sort: filter.chapter ? null : "suspect" }), title: "See them" });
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
