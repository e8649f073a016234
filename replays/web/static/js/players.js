// Choosing a player by searching. Without this script, a name can still be typed.
import { element } from "./dom.js";
import { api } from "./http.js";

const PAUSE_MS = 150;
const searches = new WeakMap();

/** Fills `list` with a button for each player whose name has `sought` in it, and then calls `done`. */
export function suggest(list, url, sought, done = () => {}) {
  clearTimeout(searches.get(list));
  const search = setTimeout(async () => {
    const answer = await api("GET", `${url}?${new URLSearchParams({ name: sought })}`).catch(() => null);
    if (!answer || searches.get(list) !== search) return;
    list.replaceChildren(...answer.players.map(([id, label]) => choice(id, label)));
    done();
  }, PAUSE_MS);
  searches.set(list, search);
}

function choice(id, label) {
  const button = element("button", { type: "button", className: "button small" }, element("span", { className: "name" }, label));
  button.dataset.player = id;
  return button;
}

for (const input of document.querySelectorAll("input[data-players]")) {
  const field = input.parentElement;
  const list = element("div", { className: "cluster suggestions", hidden: true });
  const offer = () => suggest(list, input.dataset.players, input.value.trim(), show);
  const show = () => (list.hidden = !list.children.length || !field.contains(document.activeElement));
  input.after(list);
  input.addEventListener("focus", offer);
  input.addEventListener("input", offer);
  field.addEventListener("focusout", ({ relatedTarget }) => (list.hidden ||= !field.contains(relatedTarget)));
  field.addEventListener("keydown", ({ key }) => (list.hidden ||= key === "Escape"));
  // Safari gives a tapped button no focus, so the list would close before the tap counted.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (!button) return;
    input.value = button.textContent;
    input.focus();
    clearTimeout(searches.get(list));
    searches.delete(list);
    list.hidden = true;
  });
}
