// Steps through a hand's frames. An illegal move is an extra step, drawn on the table as it stood before.
import { fragment } from "../http.js";
import { LiveRegion } from "../live.js";
import { text } from "../texts.js";
import { Board } from "./board.js";

const STEP_MS = 700;
const ADDRESS_PAUSE_MS = 100;
const byId = (id) => document.getElementById(id);

const frames = JSON.parse(byId("frames").textContent);
const illegal = JSON.parse(byId("illegal-move").textContent);
const board = new Board(byId("board"));
const hints = new LiveRegion(byId("hints"));
const links = [...byId("moves").querySelectorAll("a")];
const last = links.length - 1;
const STEPS = { first: () => 0, back: () => move - 1, on: () => move + 1, last: () => last };
const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "on", End: "last" };
let move = 0;
let player = null;
let addressTimer = null;

function show(wanted) {
  move = Math.max(0, Math.min(last, wanted));
  const frame = frames[move];
  board.draw(frame ?? frames[frames.length - 1], frame ? {} : { illegal });
  byId("caption").textContent = frame?.text ?? text("illegal-move");
  byId("position").textContent = `${move} / ${last}`;
  byId("scrub").value = move;
  byId("scrub").setAttribute("aria-valuetext", `${move}: ${byId("caption").textContent}`);
  for (const ending of [byId("result"), byId("fault")]) if (ending) ending.hidden = move < last;
  markInList();
  showHints();
  // Safari throws if the address is changed as often as a drag would change it.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address({ move })), ADDRESS_PAUSE_MS);
  const dispute = byId("dispute");
  if (dispute) dispute.search = address({ move: move || "" }, dispute.search);
  if (move === last) pause();
  if (move === last && illegal) showStage();
}

function address(changes, search = location.search) {
  const query = { ...Object.fromEntries(new URLSearchParams(search)), ...changes };
  return `?${new URLSearchParams(Object.entries(query).filter(([, value]) => value !== ""))}`;
}

function markInList() {
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  links[move].setAttribute("aria-current", "step");
  list.scrollTop = links[move].offsetTop - list.clientHeight / 2;
}

function showHints() {
  byId("viewer").classList.toggle("hinting", byId("hinting").checked);
  if (!byId("hinting").checked) return hints.clear();
  const query = address({ move: Math.min(move, frames.length - 1) });
  hints.update(() => fragment(byId("viewer").dataset.hintsUrl + query));
}

/** Brings the table, its controls and any fault or hints under them into view together. */
function showStage() {
  const { top, bottom } = byId("stage").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) scrollBy(0, top < 0 ? top : Math.ceil(Math.min(top, bottom - innerHeight)));
}

function pause() {
  clearInterval(player);
  player = null;
  byId("play").textContent = text("play");
}

function playOrPause() {
  if (player) return pause();
  if (move === last) show(0);
  showStage();
  player = setInterval(() => show(move + 1), STEP_MS);
  byId("play").textContent = text("pause");
}

function jump(wanted) {
  pause();
  show(wanted);
}

byId("viewer").addEventListener("click", (event) => {
  const control = event.target.closest("[data-go], [data-move]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  jump(STEPS[control.dataset.go]?.() ?? Number(control.dataset.move));
  showStage();
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select, #scrub")) return;
  if (event.key in KEYS) jump(STEPS[KEYS[event.key]]());
  else if (event.key === " " && !event.target.matches("button, input, summary")) playOrPause();
  else return;
  event.preventDefault();
});

byId("play").addEventListener("click", playOrPause);
byId("scrub").addEventListener("input", ({ target }) => jump(Number(target.value)));
byId("hinting").addEventListener("change", () => {
  history.replaceState(null, "", address({ hints: byId("hinting").checked ? 1 : "" }));
  showHints();
  showStage();
});
// The server leaves out what that seat could not see.
byId("seat").addEventListener("change", ({ target }) => location.replace(address({ seat: target.value, move })));

byId("scrub").max = last;
const asked = new URLSearchParams(location.search);
byId("hinting").checked = asked.has("hints");
show(Number.parseInt(asked.get("move"), 10) || 0);
if (asked.has("move")) {
  history.scrollRestoration = "manual";
  showStage();
}
