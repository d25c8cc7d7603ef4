"use strict";

const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const payload = (element) => JSON.parse(element.querySelector(":scope > script").textContent);
const grouped = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
/** What must finish before the page says that it is ready. */
const pending = [];
/** Set by links.js: the address of the pairs behind a chart's mark, if there are any. */
let behindMark = () => null;

/** An element. Children that are strings become text, never markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Reverses `packed` of packing.py: each frame, as a list of its rows. */
async function unpack(holder) {
  const text = atob(holder.textContent);
  const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const frames = await new Response(stream).json();
  for (const [name, columns] of Object.entries(frames)) {
    frames[name] = [];
    for (const [column, { values, steps, codes, distinct }] of Object.entries(columns)) {
      let sum = 0;
      const cells = values ?? steps?.map((step) => (sum += step)) ?? codes.map((code) => distinct[code] ?? null);
      cells.forEach((cell, i) => ((frames[name][i] ??= {})[column] = cell));
    }
  }
  return frames;
}

async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers withhold the clipboard from pages served over plain HTTP.
    const area = make("textarea", { value: text });
    button.after(area);
    area.select();
    document.execCommand("copy");
    area.remove();
    button.focus();
  }
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1200);
}

function save(href, title, suffix) {
  const name = title.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  make("a", { href, download: `${name}.${suffix}` }).click();
}

/** Saves records as CSV, where no cell may run as a formula, or as JSON Lines. */
function saveRecords(records, title, suffix) {
  const cell = (value) => {
    const risky = typeof value === "string" && /^(\s*[=+\-@]|[\t\r])/.test(value);
    const text = `${risky ? "'" : ""}${value ?? ""}`;
    return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const rows = () => [Object.keys(records[0] ?? {}), ...records.map(Object.values)];
  const lines = suffix === "csv"
    ? ["\ufeff", ...rows().map((row) => `${row.map(cell).join(",")}\r\n`)]
    : records.map((record) => `${JSON.stringify(record)}\n`);
  save(URL.createObjectURL(new Blob(lines)), title, suffix);
}

// Searching. A term matches at the start of a word, and one in quotes matches whole words.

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

const patterns = (query) => terms(query).map(({ body, starts, ends }) =>
  new RegExp(`${starts ? `(?<![${LETTER}])` : ""}${body}${ends ? `(?![${LETTER}])` : ""}`, "giu"));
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
  if (text.length <= 700) return marked(text, spans);
  const whole = (at) => at + /[\udc00-\udfff]/.test(text[at] ?? "");
  const space = (at) => whole(at + Math.max(0, text.slice(at, at + 20).indexOf(" ")));
  const parts = [];
  for (const [start, end] of spans.length ? spans.toSorted((a, b) => a[0] - b[0]) : [[0, 400]]) {
    const [from, to] = [start > 120 ? space(start - 120) : 0, Math.min(space(end + 100), text.length)];
    if (from <= parts.at(-1)?.[1]) parts.at(-1)[1] = Math.max(to, parts.at(-1)[1]);
    else if (parts.length < 4) parts.push([from, to]);
  }
  const nodes = parts.flatMap(([from, to]) => [from ? " … " : "", ...marked(text, spans, from, to)]);
  const more = make("button", { className: "more" }, "Show all");
  more.onclick = () => more.parentNode.replaceChildren(...marked(text, spans));
  return [...nodes, parts.at(-1)[1] < text.length ? " … " : " ", more];
}

/** A pair in a list. `sides` is [caption, text, spans] for each of its texts. */
function pairItem(tags, sides) {
  const badge = (tag) => make("span", { className: "badge" }, make("bdi", {}, tag));
  const texts = sides.flatMap(([caption, text, spans]) =>
    [make("dt", {}, caption), make("dd", { dir: "auto" }, ...excerpt(text, spans))]);
  const head = tags.flatMap((tag) => [typeof tag === "string" ? badge(tag) : tag, " "]);
  return make("li", {}, make("div", {}, ...head), make("dl", {}, ...texts));
}

/** One page of a list, with its buttons. `turn` is called with the number of another page. */
function showPage(holder, items, draw, page, size, turn) {
  const pages = Math.max(1, Math.ceil(items.length / size));
  const at = Math.min(Math.max(Math.floor(Number(page)) || 1, 1), pages);
  const shown = items.slice((at - 1) * size, at * size);
  holder.querySelector(".examples").replaceChildren(...shown.map(draw));
  const pager = holder.querySelector(".pager");
  pager.hidden = pages === 1;
  pager.querySelector("span").textContent = `Page ${grouped(at)} of ${grouped(pages)}`;
  all("button", pager).forEach((button, i) => {
    const next = at + (i ? 1 : -1);
    button.disabled = next < 1 || next > pages;
    button.onclick = () => {
      turn(next);
      holder.querySelector(".status").focus();
    };
  });
}

// The address. "#pairs?cue=negation" names a view of the page, and its filter.

// Inside a notebook, a link to "#section" would load the notebook's own page into the frame.
const framed = location.href.startsWith("about:srcdoc");
const routes = {};
const given = (filter) => Object.entries(filter).filter(([, value]) => value != null);
const address = (view, filter) =>
  `${framed ? "about:srcdoc" : ""}#${view}?${new URLSearchParams(given(filter))}`;

/** Puts a filter in the address, with no step for the Back button. */
function remember(view, filter) {
  try {
    history.replaceState(null, "", address(view, filter));
  } catch {
    // A sandboxed frame has no address to share, and Safari limits how often it may change.
  }
}

function reveal(element) {
  element.closest("section").querySelector(":scope > details")?.setAttribute("open", "");
  element.scrollIntoView();
}

async function follow() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  if (Object.hasOwn(routes, name)) await routes[name](Object.fromEntries(new URLSearchParams(query)));
  else all("section:target").forEach(reveal);
}
