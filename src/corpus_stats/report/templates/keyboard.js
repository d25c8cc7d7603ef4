// The keyboard: a table or a list is one stop, and Back returns the focus to where it was.

const CONTROLS = "a, button, [role=button]";

/** Tab stops once at `holder`, and the arrow keys move among its controls. `row` selects a row. */
function oneStop(holder, row) {
  for (const control of all(CONTROLS, holder)) control.tabIndex = -1;
  holder.tabIndex = 0;
  holder.classList.add("stop");
  holder.onkeydown = (event) => {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
    if (target.matches("[role=button]") && (key === "Enter" || key === " ")) target.click();
    else if (key === "Escape") holder.focus();
    else if (step) {
      const controls = all(CONTROLS, holder).filter((control) => control.checkVisibility());
      const at = controls.indexOf(target);
      let ahead = step > 0 ? controls.slice(at + 1) : controls.slice(0, Math.max(at, 0)).reverse();
      if (at >= 0 && /Up|Down/.test(key)) {
        const column = (control) => control.closest("td, th")?.cellIndex;
        ahead = ahead.filter((control) => control.closest(row) !== target.closest(row));
        const next = ahead[0]?.closest(row);
        ahead.unshift(...ahead.filter((control) => control.closest(row) === next && column(control) === column(target)));
      }
      if (!ahead.length) return; // The key scrolls, as it would have.
      ahead[0].focus();
    } else return;
    event.preventDefault();
  };
}

/** The elements from which the reader has left for another address. The history has their places. */
const departures = [];

function leaveFrom(element) {
  try {
    history.replaceState({ from: departures.push(element) - 1 }, "");
  } catch {
    // A sandboxed frame has no history of its own.
  }
}

function returnFocus() {
  const element = departures[history.state?.from];
  if (!element) return;
  // A list is drawn anew on the way back.
  const link = element.isConnected ? element : all(".browser a").find(({ href }) => href === element.href);
  if (!link) return;
  unfoldTo(link);
  link.focus({ preventScroll: true });
  link.scrollIntoView({ block: "center" });
}

addEventListener("click", ({ target }) => {
  const link = target.closest?.("a[href*='#']");
  if (link && link.href !== location.href) leaveFrom(link);
}, true);
