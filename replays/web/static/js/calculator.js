// Keeps the address equal to the controls, and asks the server what that address is worth.
import { setField } from "./dom.js";
import { TileEditor } from "./editor/tiles.js";
import { fragment } from "./http.js";
import { LiveRegion } from "./live.js";

const page = document.getElementById("calculator");
const table = document.getElementById("table");
const peek = document.getElementById("peek");
const result = new LiveRegion(document.getElementById("result"));
const editor = new TileEditor(page.querySelector("[data-editor]"));

function address() {
  const { tiles, horses = [], melds = [], winning_tile, ...circumstances } = editor.value;
  const fields = {
    ...Object.fromEntries([...table.elements].filter((field) => field.value !== field.dataset.default).map(({ name, value }) => [name, value])),
    tiles: tiles.join(""),
    melds: melds.map(({ type, tile }) => `${type}:${tile}`).join(","),
    winning_tile: editor.count >= editor.size && winning_tile,
    horses: horses.join(""),
    ...circumstances,
  };
  return `?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

async function update() {
  const query = address();
  history.replaceState(null, "", query);
  peek.hidden = true;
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
showHeadline();

page.addEventListener("edit", update);
table.addEventListener("input", update);
table.addEventListener("submit", (event) => event.preventDefault());
window.addEventListener("online", update);
// Following the link would add a step to the history, and going back would then show an older address.
peek.addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("outcome").scrollIntoView({ behavior: "smooth" });
});
