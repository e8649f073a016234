// Shows what a change does to the totals and to each hand, and asks whether to go ahead.
import { fragment } from "../http.js";
import { LiveRegion } from "../live.js";

let effect;

/** Resolves to null if the user goes back, else to {keepDeals}. */
export function review(query, body, warning = "") {
  const dialog = document.getElementById("review");
  const keepDeals = dialog.querySelector("[data-keep-deals]");
  const agree = dialog.querySelector('[value="yes"]');
  effect ??= new LiveRegion(dialog.querySelector("[data-effect]"));

  async function draw() {
    agree.disabled = true;
    const url = `${dialog.dataset.url}?${new URLSearchParams({ ...query, keep_deals: keepDeals.checked })}`;
    if (!(await effect.update(() => fragment(url, { method: "POST", body })))) return;
    const shown = effect.region.querySelector("[data-reviewed]")?.dataset;
    agree.disabled = !shown;
    if (shown) keepDeals.closest("label").hidden = !("movesDeals" in shown);
  }
  effect.clear();
  Object.assign(dialog.querySelector("[data-warning]"), { hidden: !warning, textContent: warning });
  Object.assign(keepDeals, { checked: false, onchange: draw });
  keepDeals.closest("label").hidden = true;
  dialog.returnValue = "";
  dialog.showModal();
  draw();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes" ? { keepDeals: keepDeals.checked } : null);
  });
}
