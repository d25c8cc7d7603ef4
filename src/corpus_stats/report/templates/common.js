"use strict";

const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const payload = (element) => JSON.parse(element.querySelector(":scope > script").textContent);
const grouped = (n) => n.toLocaleString("en");
const counted = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
/** What must finish before the page says that it is ready. */
const pending = [];
/** While this is true, a list has all its rows, and a text all its words. */
let printing = false;
/** Set by links.js: the address of the examples behind a chart's mark, if there are any. */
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

/** Shows a query as a command. A quoted here-document keeps the shell from reading any of it. */
function showQuery(holder, sql) {
  let end = "SQL";
  while (sql.split("\n").includes(end)) end += "_";
  const [head, body, foot] = holder.querySelector("pre").children;
  [head.textContent, body.textContent, foot.textContent] = [`corpus-stats sql <<'${end}'\n`, sql, `\n${end}\n`];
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

/** One page of a list, with its buttons. `turn` is called with the number of another page. */
function showPage(holder, items, draw, page, usual, turn) {
  holder.redraw = () => showPage(holder, items, draw, page, usual, turn);
  const size = printing ? items.length || 1 : usual;
  const pages = Math.max(1, Math.ceil(items.length / size));
  const at = Math.min(Math.max(Math.floor(Number(page)) || 1, 1), pages);
  const shown = items.slice((at - 1) * size, at * size);
  holder.querySelector(".examples").replaceChildren(...shown.map(draw));
  oneStop(holder.querySelector(".examples"), "li");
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

function unfoldTo(element) {
  element.querySelector(":scope > details")?.setAttribute("open", "");
  for (let fold = element; (fold = fold.parentNode.closest("details")); ) fold.open = true;
}

function reveal(element) {
  unfoldTo(element);
  element.scrollIntoView();
}

async function follow() {
  const [, name, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  if (Object.hasOwn(routes, name)) await routes[name](Object.fromEntries(new URLSearchParams(query)));
  else {
    for (const section of all("section:target")) {
      reveal(section);
      section.querySelector("summary")?.focus({ preventScroll: true });
    }
  }
  returnFocus();
}
