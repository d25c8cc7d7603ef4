// Drawing and saving charts.

// As wide as a printed page, so that printing hardly shrinks the text.
const WIDEST = 720;
const NARROWEST_PLOT = 150;

function fitted(spec, width) {
  const copy = structuredClone(spec);
  if (copy.width === "container") {
    Object.assign(copy, { width, autosize: { type: "fit-x", contains: "padding" } });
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
  const embed = async (wide) => {
    figure.view?.finalize();
    const options = { actions: false, renderer: "svg" };
    return (figure.view = (await vegaEmbed(holder, fitted(spec, wide), options)).view);
  };
  let view = await embed(width);
  // Names are never cut short: where they leave the plot no room, the chart scrolls.
  for (let wide = width; spec.width === "container" && view.width() < NARROWEST_PLOT && wide < 2000; ) {
    view = await embed((wide += NARROWEST_PLOT + 10 - view.width()));
  }
  const target = (item) => item?.datum && behindMark(item.datum, figure);
  view.addEventListener("pointermove", (_, item) => holder.classList.toggle("linked", Boolean(target(item))));
  view.addEventListener("click", (_, item) => target(item) && (location.href = target(item)));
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
  for (const button of all("[data-save]", figure)) {
    button.onclick = () => saveChart(figure, button.dataset.save);
  }
}
