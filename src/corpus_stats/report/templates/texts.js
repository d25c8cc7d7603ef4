// Searching texts, and marking what was found in them.

// A term matches at the start of a word, and one in quotes matches whole words.

const LETTER = "\\p{L}\\p{M}\\p{N}";
// Thai, Lao, Chinese and Japanese put no spaces between words.
const SPACED = new RegExp(`^(?![\\u0e00-\\u0eff\\u2e80-\\u9fff])[${LETTER}]`, "u");

/** Each term as a pattern that JavaScript and SQL both read, and the ends that must be a word's. */
function terms(query) {
  return [...(query ?? "").matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g)]
    .filter(([term, phrase]) => (phrase ?? term).trim())
    .map(([term, phrase]) => {
      const text = (phrase ?? term).trim();
      const body = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/['’]/g, "['’]");
      return {
        body: body.replace(/\s+/g, "\\s*"),
        starts: SPACED.test(text) && !/^n['’]t/i.test(text),
        ends: Boolean(phrase) && SPACED.test([...text].at(-1)),
      };
    });
}

/** `unless` is a lookahead for what may follow a whole word although it is a letter. */
const patterns = (query, unless = "") => terms(query).map(({ body, starts, ends }) =>
  new RegExp(`${starts ? `(?<![${LETTER}])` : ""}${body}${ends ? `(?!${unless}[${LETTER}])` : ""}`, "giu"));
const holds = (text, pattern) => text.search(pattern) >= 0;
const foundSpans = (text, wanted) => wanted.flatMap((pattern) =>
  [...text.matchAll(pattern)].map((match) => [match.index, match.index + match[0].length, "found"]));

// Marking. A span is [start, end, class].

/** Python counts a text's characters, and JavaScript counts some of them twice. */
function fromPython(text, spans) {
  if (!/[\ud800-\udfff]/.test(text)) return spans;
  const characters = [...text];
  const at = (n) => characters.slice(0, n).join("").length;
  return spans.map(([start, end, kind]) => [at(start), at(end), kind]);
}

/** Part of a text as nodes, with its spans marked. */
function marked(text, spans, from = 0, to = text.length) {
  const inside = spans.flatMap(([start, end]) => [start, end]).filter((at) => at > from && at < to);
  const edges = [...new Set([from, ...inside, to])].sort((a, b) => a - b);
  return edges.slice(1).map((end, i) => {
    const kinds = spans.filter((span) => span[0] < end && span[1] > edges[i]).map((span) => span[2]);
    const piece = text.slice(edges[i], end);
    return kinds.length ? make("mark", { className: [...new Set(kinds)].join(" ") }, piece) : piece;
  });
}

/** A long text is cut around its first few spans, until the reader asks for the whole. */
function excerpt(text, spans) {
  if (text.length <= 700 || printing) return marked(text, spans);
  const whole = (at) => at + /[\udc00-\udfff]/.test(text[at] ?? "");
  const space = (at) => whole(at + Math.max(0, text.slice(at, at + 20).indexOf(" ")));
  const parts = [];
  for (const [start, end] of spans.length ? spans.toSorted((a, b) => a[0] - b[0]) : [[0, 400]]) {
    const [from, to] = [start > 120 ? space(start - 120) : 0, Math.min(space(end + 100), text.length)];
    if (from <= parts.at(-1)?.[1]) parts.at(-1)[1] = Math.max(to, parts.at(-1)[1]);
    else if (parts.length < 4) parts.push([from, to]);
  }
  const nodes = parts.flatMap(([from, to]) => [from ? " … " : "", ...marked(text, spans, from, to)]);
  const more = make("button", { className: "more", tabIndex: -1 }, "Show all");
  more.onclick = () => {
    more.closest(".examples").focus({ preventScroll: true });
    more.parentNode.replaceChildren(...marked(text, spans));
  };
  return [...nodes, parts.at(-1)[1] < text.length ? " … " : " ", more];
}

const badge = (text, className = "") => make("span", { className: `badge ${className}` }, make("bdi", {}, text));

/** An example in a list. `rows` is [caption, nodes, class] for each of its texts. */
function card(tags, rows) {
  const head = tags.flatMap((tag) => [typeof tag === "string" ? badge(tag) : tag, " "]);
  const texts = rows.flatMap(([caption, nodes, className = ""]) =>
    [make("dt", { className }, caption), make("dd", { dir: "auto", className }, ...nodes)]);
  return make("li", {}, make("div", {}, ...head), make("dl", {}, ...texts));
}
