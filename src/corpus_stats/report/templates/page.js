"use strict";

const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
const payload = (element) => JSON.parse(element.querySelector("script").textContent);

async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers withhold the clipboard from pages served over plain HTTP.
    const area = Object.assign(document.createElement("textarea"), { value: text });
    button.after(area);
    area.select();
    document.execCommand("copy");
    area.remove();
  }
  button.dataset.name ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.name), 1200);
}

function sortBy(heading, body) {
  const numeric = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  all("th", heading.parentNode).forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const number = (row) => parseFloat(text(row).replaceAll(",", ""));
  const sign = descending ? -1 : 1;
  const order = numeric
    ? (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)) || 0
    : (a, b) => sign * text(a).localeCompare(text(b), undefined, { numeric: true });
  body.append(...[...body.rows].sort(order));
}

function wireTable(table) {
  const body = table.querySelector("tbody");
  for (const heading of all("th", table)) heading.onclick = () => sortBy(heading, body);
  for (const button of all("[data-copy]", table)) {
    button.onclick = () => copy(payload(table)[button.dataset.copy], button);
  }
  table.querySelector("input")?.addEventListener("input", (event) => {
    const wanted = event.target.value.toLowerCase().split(/\s+/);
    for (const row of body.rows) {
      const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join("\t");
      row.hidden = !wanted.every((word) => text.includes(word));
    }
  });
}

async function draw(figure) {
  const holder = figure.querySelector(".chart");
  const spec = payload(figure);
  const narrow = holder.clientWidth < 480;
  if (spec.columns) {
    const panel = (spec.spec ?? spec).width;
    const room = Math.floor((holder.clientWidth - 90) / ((Number(panel) || 200) + 30));
    spec.columns = Math.max(1, Math.min(spec.columns, room));
  }
  spec.config.legend.columns = Math.max(2, Math.floor(holder.clientWidth / 130));
  if (narrow) spec.config.axis.labelLimit = 150;
  const { view } = await vegaEmbed(holder, spec, { actions: false, renderer: "svg" });
  for (const button of all("[data-save]", figure)) {
    button.onclick = async () => {
      const format = button.dataset.save;
      const title = figure.querySelector("h3")?.textContent ?? "chart";
      const link = document.createElement("a");
      link.download = `${title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-")}.${format}`;
      link.href = await view.toImageURL(format, format === "png" ? 3 : 1);
      link.click();
    };
  }
}

all(".table").forEach(wireTable);
if (location.href === "about:srcdoc") {
  // Inside a notebook, a link to "#section" would load the notebook's own page into the frame.
  for (const link of all("nav a")) link.href = `about:srcdoc${link.getAttribute("href")}`;
}
for (const button of all("[data-copy-text]")) {
  button.onclick = () => copy(button.closest(".block").querySelector("p").textContent, button);
}
Promise.all(all("figure").map(draw)).finally(() => (document.body.dataset.ready = "yes"));
