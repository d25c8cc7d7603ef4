// What every page does, once its other scripts have set themselves up.

for (const button of all("[data-copy-text]")) {
  button.onclick = () => copy(button.closest(".copyable").querySelector(".words").textContent, button);
}

for (const command of all(".command")) {
  command.onclick = () => copy(command.textContent, command);
  command.addEventListener("keydown", ({ key }) => key === "Enter" && command.click());
}

for (const holder of all(".query")) {
  const [command, sql] = ["pre", "code"].map((name) => holder.querySelector(name));
  showQuery(holder, sql.textContent);
  holder.querySelector("[data-copy-command]").onclick = ({ target }) => copy(command.textContent, target);
  holder.querySelector("[data-copy-sql]").onclick = ({ target }) => copy(sql.textContent, target);
}

const folds = all("details:not(.tools details)");
for (const button of all("[data-unfold]")) {
  button.onclick = () => {
    const open = button.getAttribute("aria-pressed") !== "true";
    button.setAttribute("aria-pressed", open);
    for (const fold of folds) fold.open = open;
  };
}
addEventListener("beforeprint", () => {
  // Whoever has filtered a list wants that list, whole. Anyone else wants the report.
  const list = all(".browser.filtered").find((holder) => holder.checkVisibility());
  const closed = folds.filter((fold) => !fold.open);
  const set = (on) => {
    for (const fold of list ? [] : closed) fold.open = on;
    document.body.classList.toggle("listing", (printing = on && Boolean(list)));
    list?.redraw();
  };
  set(true);
  addEventListener("afterprint", () => set(false), { once: true });
});

if (framed) {
  for (const link of all(".back, .related")) link.hidden = true;
  for (const link of all("a[href^='#']")) link.href = `about:srcdoc${link.getAttribute("href")}`;
}
addEventListener("hashchange", () => follow());
// A link to the address that is already open changes nothing, and so would do nothing.
addEventListener("click", ({ target }) => target.closest?.("a")?.href === location.href && follow());
pending.push(follow());
Promise.all(pending).finally(() => (document.body.dataset.ready = "yes"));
