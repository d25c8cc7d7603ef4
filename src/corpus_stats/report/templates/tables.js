// Sorting, searching and copying a table.

const [MOST_STACKED, WIDE] = [60, 42];

/** A number, or the first of an interval: "1,204", "−3.1 to 0.4", "< 0.001", "41.0% (9 of 22)". */
function leadingNumber(text) {
  const found = text.match(/^(<\s*)?([+\-−]?\d[\d,]*\.?\d*(?:e[+-]?\d+)?)(?:$|[%–=,]| to | [([±])/);
  if (!found) return NaN;
  return Number(found[2].replaceAll(",", "").replace("−", "-")) * (found[1] ? 0.999 : 1);
}

function sortBy(heading, body) {
  const rows = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, number: leadingNumber(text) };
  });
  const withDigits = rows.filter(({ text }) => /\d/.test(text));
  const numeric = heading.classList.contains("number")
    || (withDigits.length > 0 && withDigits.every(({ number }) => !isNaN(number)));
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  all("th", heading.parentNode).forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const sign = descending ? -1 : 1;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  rows.sort(numeric
    ? (a, b) => isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number) || 0
    : (a, b) => sign * compare(a.text, b.text));
  body.append(...rows.map(({ row }) => row));
}

/** Shows the rows that have every term, in one column or in any, and marks where. */
function searchTable(table) {
  const [query, column] = [table.querySelector("input")?.value, table.querySelector("select")?.value];
  const wanted = patterns(query);
  const rows = all("tbody tr", table);
  for (const mark of all("mark", table)) mark.replaceWith(mark.textContent);
  for (const row of rows) {
    const cells = column ? [row.cells[column]] : [...row.cells];
    row.hidden = "outside" in row.dataset
      || !wanted.every((pattern) => cells.some((cell) => holds(cell.textContent, pattern)));
    for (const cell of row.hidden || !wanted.length ? [] : cells) {
      const spans = foundSpans(cell.textContent, wanted);
      if (spans.length) (cell.querySelector("a") ?? cell).replaceChildren(...marked(cell.textContent, spans));
    }
  }
  const shown = rows.filter((row) => !row.hidden).length;
  const status = table.querySelector("output");
  if (status) status.value = shown < rows.length ? `${grouped(shown)} of ${counted(rows.length, "row")}` : "";
}

function wireTable(table) {
  const body = table.querySelector("tbody");
  const place = new Map([...body.rows].map((row, i) => [row, i + 1]));
  for (const heading of all("th", table)) heading.onclick = () => sortBy(heading, body);
  for (const button of all("[data-copy]", table)) {
    button.onclick = () => {
      const parts = payload(table)[button.dataset.copy];
      const shown = [...body.rows].filter((row) => !row.hidden).map((row) => parts[place.get(row)]);
      copy([parts[0], ...shown, parts.at(-1)].join(""), button);
    };
  }
  table.addEventListener("input", () => searchTable(table));
  oneStop(table.querySelector(".scroll"), "tr");
  // On a phone, each row of a short table that is too wide for it becomes a list of its cells.
  if (body.rows.length <= MOST_STACKED && table.style.getPropertyValue("--characters") > WIDE) {
    table.classList.add("stacked");
    for (const cells of cellsByHeading(table)) {
      for (const [heading, cell] of Object.entries(cells)) cell.dataset.heading = heading;
    }
  }
}

/** Each row of a table, as its cells by heading. */
function cellsByHeading(table) {
  const headings = all("th", table).map((heading) => heading.textContent);
  return all("tbody tr", table).map((row) =>
    Object.fromEntries(headings.map((heading, i) => [heading, row.cells[i]])));
}

function linkCell(cell, properties) {
  cell.replaceChildren(make("a", { ...properties, tabIndex: -1 }, ...cell.childNodes));
}

all(".table").forEach(wireTable);
