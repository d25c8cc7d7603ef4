// Drawing and saving charts.

// As wide as a printed page, so that printing hardly shrinks the text.
const WIDEST = 720;
const NARROWEST_PLOT = 220;

const encodings = (spec) => [spec.encoding ?? {}, ...(spec.layer ?? []).flatMap(encodings)];

/** For a narrow screen: each row's name goes above the row, and the plot gets the whole width. */
function namesAbove(spec, view, width) {
  const copy = structuredClone(spec);
  const rows = view.scale("y").domain().length;
  const step = view.height() / rows + 22;
  const above = { labelAlign: "left", labelPadding: 0, labelOffset: 8 - step / 2, labelLimit: width - 20, ticks: false, domain: false, zindex: 1 };
  for (const { y } of encodings(copy)) if (y) y.axis = { ...y.axis, ...above };
  return { ...copy, height: rows * step };
}

function fitted(spec, width) {
  const copy = structuredClone(spec);
  if (copy.width === "container") {
    Object.assign(copy, { width, autosize: { type: "fit-x", contains: "padding" } });
  }
  // Vega-Lite warns of a height by the row in a chart that is fitted to a width.
  const rows = encodings(copy).find(({ y }) => Array.isArray(y?.sort))?.y.sort.length;
  if (copy.height?.step && rows) copy.height = copy.height.step * rows;
  for (const { x } of width < 500 ? encodings(copy) : []) {
    if (typeof x?.axis?.title === "string") x.axis.title = x.axis.title.match(/\S.{0,30}(?= |$)|\S+/g);
  }
  if (copy.columns) {
    const room = Math.floor((width - 90) / ((Number((copy.spec ?? copy).width) || 200) + 30));
    copy.columns = Math.max(1, Math.min(copy.columns, room));
  }
  copy.config.legend.columns = Math.max(1, Math.floor((width - 60) / copy.usermeta.keyWidth));
  return copy;
}

// A folded section may have no width yet.
const roomFor = (figure) => Math.min(WIDEST, figure.clientWidth || document.querySelector("main").clientWidth);

async function draw(figure) {
  const holder = figure.querySelector(".chart");
  const [spec, width] = [payload(figure), roomFor(figure)];
  figure.drawnAt = width;
  const embed = async (drawn) => {
    figure.view?.finalize();
    const options = { actions: false, renderer: "svg" };
    return (figure.view = (await vegaEmbed(holder, fitted(drawn, width), options)).view);
  };
  let view = await embed(spec);
  const named = encodings(spec).some(({ y }) => y?.type === "nominal");
  if (spec.width === "container" && named && view.width() < Math.min(NARROWEST_PLOT, 0.7 * width)) {
    view = await embed(namesAbove(spec, view, width));
  }
  const target = (item) => item?.datum && behindMark(item.datum, figure, item.mark.marktype);
  view.addEventListener("pointermove", (_, item) => holder.classList.toggle("linked", Boolean(target(item))));
  view.addEventListener("click", (_, item) => {
    if (!target(item)) return;
    leaveFrom(figure);
    location.href = target(item);
  });
}

async function saveChart(figure, format) {
  const spec = fitted(payload(figure), Math.max(560, figure.drawnAt ?? 0));
  Object.assign(spec, { title: spec.usermeta.title });
  spec.config.font = spec.usermeta.font;
  const { view, finalize } = await vegaEmbed(make("div", {}), spec, { actions: false, renderer: "svg" });
  const name = figure.querySelector("h3")?.textContent ?? "chart";
  save(await view.toImageURL(format, format === "png" ? 3 : 1), name, format);
  finalize();
}

// Vega comes last in the page, so that the links work before it has been read.
let drawing = new Promise((loaded) => addEventListener("DOMContentLoaded", loaded));
/** One chart at a time, so that the page answers between them. */
function drawSoon(figure) {
  const pause = () => new Promise((resume) => setTimeout(resume));
  const stale = () => Math.abs(roomFor(figure) - (figure.drawnAt ?? -Infinity)) > 20;
  drawing = drawing.then(pause).then(() => stale() && draw(figure)).catch(reportError);
  return drawing;
}

const resized = new ResizeObserver((changes) => changes.forEach(({ target }) => drawSoon(target)));
for (const figure of all("figure")) {
  pending.push(drawSoon(figure));
  resized.observe(figure);
  figure.tabIndex = -1;
  for (const button of all("[data-save]", figure)) {
    button.onclick = () => saveChart(figure, button.dataset.save);
  }
}
