// Keeps the address equal to the controls, and asks the server what that address is worth.
import { setField } from "./dom.js";
import { KongList } from "./editor/kongs.js";
import { TileEditor } from "./editor/tiles.js";
import { fragment } from "./http.js";
import { LiveRegion } from "./live.js";

const page = document.getElementById("calculator");
const table = document.getElementById("table");
const peek = document.getElementById("peek");
const result = new LiveRegion(document.getElementById("result"));
const editor = new TileEditor(page.querySelector("[data-editor]"));
const kongs = page.querySelector("[data-kongs]") && new KongList(page.querySelector("[data-kongs]"), update);
const stakes = [...table.querySelectorAll("[data-stake]")];
const granted = () => [...table.querySelectorAll("[data-declared]:checked")];
const winner = () => Number(table.elements.seat.value);

function address() {
  const { tiles, horses = [], melds = [], winning_tile, ...circumstances } = editor.value;
  const fields = {
    ...Object.fromEntries([...table.elements].filter((field) => field.name && field.value !== field.dataset.default).map(({ name, value }) => [name, value])),
    tiles: tiles.join(""),
    melds: melds.map(({ type, tile }) => `${type}:${tile}`).join(","),
    winning_tile: editor.count >= editor.size && winning_tile,
    horses: horses.join(""),
    kongs: kongs?.payments.map(({ seat, from }) => (from === undefined ? seat : `${seat}:${from}`)).join(","),
    declared: granted().length > 0 && JSON.stringify(granted().map((box) => box.value)),
    side_stakes: stakes.map((field) => field.value.normalize("NFKC").trim() || "0").join(","),
    ...circumstances,
  };
  return `?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

async function update() {
  kongs?.follow(winner(), editor.value.melds);
  const query = address();
  history.replaceState(null, "", query);
  if (await result.update(() => fragment(page.dataset.resultUrl + query))) showHeadline();
}

function showHeadline() {
  peek.textContent = result.region.querySelector("[data-headline]")?.textContent;
  peek.hidden = !peek.textContent;
}

editor.value = JSON.parse(page.dataset.hand);
for (const [name, value] of new URLSearchParams(location.search)) {
  const field = table.elements.namedItem(name);
  if (!field || !value) continue;
  setField(field, value);
  field.closest("details")?.setAttribute("open", "");
}
const statedStakes = new URLSearchParams(location.search).get("side_stakes")?.split(",");
stakes.forEach((field, seat) => (field.value = statedStakes[seat] === "0" ? "" : (statedStakes[seat] ?? "")));
if (kongs) kongs.state = kongs.stateFor(JSON.parse(page.dataset.kongPayments), winner(), editor.value.melds);
kongs?.follow(winner(), editor.value.melds);
showHeadline();

// House rules and side stakes hold for the next hand too, so they stay.
page.addEventListener("clear", () => {
  for (const field of table.querySelectorAll("[data-seating] [name]")) field.value = field.dataset.default ?? "";
  for (const box of granted()) box.checked = false;
  if (kongs) kongs.state = {};
});
// The server draws the seats and the list of kongs, so a change to either starts from a new page.
table.addEventListener("change", ({ target }) => {
  const changesKongs = target.name === "rule_kong_points" && Boolean(kongs) !== Number(target.value) > 0;
  if (target.name !== "seats" && !changesKongs) return;
  const query = new URLSearchParams(address());
  for (const name of changesKongs ? ["kongs"] : ["kongs", "seat", "dealer"]) query.delete(name);
  if (stakes.length > 0 && !changesKongs) query.set("side_stakes", "0");
  location.replace(`?${query}`);
});
page.addEventListener("edit", update);
table.addEventListener("input", update);
table.addEventListener("submit", (event) => event.preventDefault());
window.addEventListener("online", update);
// Following the link would add a step to the history, and going back would then show an older address.
peek.addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("outcome").scrollIntoView({ behavior: "smooth" });
});
