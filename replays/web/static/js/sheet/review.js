// Shows what changing an earlier hand does to the later ones, and asks whether to go ahead.
import { fragment } from "../http.js";
import { LiveRegion } from "../live.js";

const dialog = document.getElementById("review");
const effect = new LiveRegion(dialog.querySelector("[data-effect]"));
const keepDeals = dialog.querySelector("[data-keep-deals]");
const agree = dialog.querySelector('[value="yes"]');

/** Resolves to null if the user goes back, else to {keepDeals}. */
export function review(url, hand) {
  let shown;
  async function draw() {
    agree.disabled = true;
    if (!(await effect.update(() => fragment(`${url}&keep_deals=${keepDeals.checked}`, { method: "POST", body: hand })))) return;
    shown = effect.region.querySelector("[data-reviewed]")?.dataset;
    agree.disabled = !shown;
    if (shown) keepDeals.closest("label").hidden = !("movesDeals" in shown);
  }
  effect.clear();
  Object.assign(keepDeals, { checked: false, onchange: draw });
  keepDeals.closest("label").hidden = true;
  dialog.returnValue = "";
  dialog.showModal();
  draw();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes" ? { keepDeals: keepDeals.checked } : null);
  });
}
