// What every page does, once its other scripts have set themselves up.

for (const button of all("[data-copy-text]")) {
  button.onclick = () => copy(button.closest(".copyable").querySelector(".words").textContent, button);
}

for (const command of all(".command")) {
  command.onclick = () => copy(command.textContent, command);
  command.onkeydown = ({ key }) => key === "Enter" && command.click();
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
  const closed = folds.filter((fold) => !fold.open);
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
});

if (framed) {
  document.querySelector(".back").hidden = true;
  for (const link of all("a[href^='#']")) link.href = `about:srcdoc${link.getAttribute("href")}`;
}
addEventListener("hashchange", follow);
// A link to the address that is already open changes nothing, and so would do nothing.
addEventListener("click", ({ target }) => target.closest?.("a")?.href === location.href && follow());
pending.push(follow());
Promise.all(pending).finally(() => (document.body.dataset.ready = "yes"));
