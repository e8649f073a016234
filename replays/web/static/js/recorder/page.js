// The recorder. It turns touches into taps and shows the server's answer; what a tap means is decided there.
import { Palette } from "../editor/palette.js";
import { Board } from "../replay/board.js";
import { Stored } from "../sheet/storage.js";
import { text } from "../texts.js";
import { Taps } from "./taps.js";
import { Uses } from "./uses.js";

// The search for repairs is slow, so it waits for a pause in the tapping.
const REPAIRS_PAUSE_MS = 600;
const byId = (id) => document.getElementById(id);
const root = byId("recorder");
const all = (selector) => [...root.querySelectorAll(selector)];

const setting = JSON.parse(byId("setting").textContent);
const variant = setting.start.rules.variant;
const query = new URLSearchParams(location.search);
const place = `recorder:${location.pathname}:${query.get("log") ?? variant}${query.get("seats") ?? ""}`;
const store = new Stored(place);
const typed = new Stored(`${place}:text`);
// The last result of the recorder on its own, which a game's recorder offers to take over.
const earlier = new Stored(`recorder:earlier:${variant}`);

const taps = new Taps(root.dataset.url, setting, root.dataset.basis, store, { waiting, answered, failed });
const palette = new Palette(root.querySelector("[data-palette]"), (tile) => taps.add({ do: "pick", tile }));
const uses = new Uses(byId("uses"), { onSaved: () => (store.value = null), onProblem: (problem) => warn(problem.message) });
const markup = new Map();
let board = null;
let wasOver = false;
let repairsTimer = null;

function waiting(count) {
  root.dataset.busy = "";
  byId("waiting").textContent = count > 1 ? text("waiting", { count }) : "";
  uses.withdraw();
  clearTimeout(repairsTimer);
  for (const list of all("[data-repairs]")) list.replaceChildren();
}

function failed(problem, willRetry) {
  warn(willRetry ? text("retrying") : problem.message);
}

function answered(answer, { view, refusals, isCurrent }) {
  const reasons = [...refusals].filter(([tap]) => tap.do !== "read").map(([, reason]) => reason);
  warn(reasons.pop() ?? (store.isLasting ? "" : text("not-lasting")));
  drawTable(answer);
  if (view !== "text") fill(root.querySelector(`[data-panel="${view}"]`), answer.panel);
  for (const [tap, reason] of refusals) if (tap.do === "read") return refuseText(reason);
  if (!isCurrent) return;

  delete root.dataset.busy;
  byId("waiting").textContent = "";
  if (taps.list.some((tap) => tap.do === "read" && tap.text === typed.value) && view !== "text") forgetTyping();
  if (view === "text" && typed.value === null) byId("text").value = answer.text;
  byId("text").readOnly = false;
  if (view === "moves") root.querySelector('[data-for="moves"]').scrollTop = 1e6;
  if (view === "result") uses.offer(answer);
  if (answer.record && !setting.in_game) earlier.value = answer.text;
  repairsTimer = setTimeout(listRepairs, REPAIRS_PAUSE_MS);

  const hasEnded = answer.is_over && !wasOver;
  wasOver = answer.is_over;
  if (hasEnded && view === "table") show("result");
}

/** Outside a game, pasted text can seat another number of players. */
function seatDecks(size) {
  const decks = byId("decks");
  if (Number(decks.dataset.size) === size) return;
  decks.dataset.size = size;
  decks.replaceChildren(root.querySelector(`template[data-size="${size}"]`).content.cloneNode(true));
}

function drawTable(answer) {
  seatDecks(answer.frame.seats.length);
  if (fill(byId("table"), answer.board)) board = new Board(byId("board"));
  board.draw(answer.frame, { illegal: answer.illegal, acting: answer.acting });
  byId("prompt").textContent = answer.prompt;
  byId("last-move").textContent = answer.last_move;
  palette.showIndicator(answer.indicator, answer.wild);
  for (const [tile, key] of palette.keys) key.classList.toggle("unlikely", answer.playable?.includes(tile) === false);

  // The buttons never move or lock: on a slow connection the finger is ahead of what the screen knows.
  for (const deck of all("[data-deck]")) deck.hidden = deck.dataset.deck !== answer.deck;
  for (const button of all("[data-offer]")) {
    const isOffered = answer.offers.includes(button.dataset.offer);
    button.classList.toggle("offered", isOffered);
    if (button.closest(".choosing")) button.setAttribute("aria-pressed", isOffered);
  }
  for (const button of all("[data-changing]")) button.hidden = !answer.is_changing;
  byId("stop-inserting").hidden = !answer.is_inserting;
  byId("opening").hidden = !answer.is_opening;
  byId("claims").hidden = answer.is_opening;
  for (const field of all("#dealer, #streak")) if (field !== document.activeElement) field.value = answer.frame.verdict[field.id];
}

/** Returns whether anything changed. Unchanged markup is left alone, since a finger may be on it. */
function fill(region, html) {
  if (markup.get(region) === html) return false;
  markup.set(region, html);
  region.innerHTML = html;
  return true;
}

async function listRepairs() {
  const list = root.querySelector(`[data-panel="${taps.view}"] [data-repairs]`);
  if (!list) return;
  const asked = taps.list;
  try {
    const { panel } = await taps.ask("repairs");
    if (asked === taps.list) list.innerHTML = panel;
  } catch (problem) {
    warn(problem.message);
  }
}

function warn(message) {
  byId("trouble").textContent = message;
  byId("trouble").hidden = !message;
}

function show(view) {
  const isLeavingText = taps.view === "text" && view !== "text";
  taps.view = root.dataset.view = view;
  for (const part of all("[data-for]")) part.hidden = part.dataset.for !== view;
  for (const tab of all(".recorder-bar [data-show]")) tab.setAttribute("aria-pressed", tab.dataset.show === view);
  // Typing into the text of an older log would undo the taps made since.
  byId("text").readOnly = typed.value === null;
  if (typed.value !== null) byId("text").value = typed.value;
  if (isLeavingText && typed.value !== null) taps.add({ do: "read", text: typed.value });
  else taps.refresh();
}

function refuseText(reason) {
  byId("text-fault").textContent = reason;
  byId("text-fault").hidden = false;
  show("text");
}

function forgetTyping() {
  typed.value = null;
  byId("text-fault").hidden = true;
}

function restart() {
  if (!confirm(text("clear"))) return;
  taps.replace([{ do: "clear" }]);
  show("table");
}

const countIn = (field) => Math.min(Math.max(0, Math.floor(field.value)), 1e6);

function tapOf({ do: verb, tile, action, seat, number, text, patch }) {
  return { do: verb, tile, text, action, seat: seat && Number(seat), number: number && Number(number), patch: patch && JSON.parse(patch) };
}

root.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (button.dataset.show) show(button.dataset.show);
  else if (button.matches("[data-undo]")) taps.undo();
  else if (button.matches("[data-restart]")) restart();
  else if (button.dataset.do) {
    taps.add(tapOf(button.dataset));
    if (taps.view === "moves") show("table");
  }
});

byId("text").addEventListener("input", ({ target }) => (typed.value = target.value));
byId("revert").addEventListener("click", () => {
  forgetTyping();
  show("text");
});
root.addEventListener("change", ({ target }) => {
  if (target.id === "dealer") taps.add({ do: "set_dealer", seat: Number(target.value) });
  else if (target.id === "streak") taps.add({ do: "set_streak", number: countIn(target) });
  else if (target.dataset.stake) taps.add({ do: "set_stake", seat: Number(target.dataset.stake), number: countIn(target) });
});
byId("trouble").addEventListener("click", () => warn(""));
if (byId("adopt") && earlier.value) {
  byId("adopt").hidden = false;
  byId("adopt").addEventListener("click", () => taps.add({ do: "adopt", text: earlier.value }));
}

/** Taps from an earlier visit never take the place of a stored hand, or land on a changed one, without a question. */
function offerUnsaved(saved) {
  const dialog = byId("unsaved");
  dialog.querySelector("[data-outdated]").hidden = taps.fit(saved);
  dialog.returnValue = "";
  dialog.onclose = async () => {
    if (dialog.returnValue === "drop") return taps.replace([]);
    // It is asked until it is answered, since the next tap would overwrite those taps.
    if (!dialog.returnValue) return offerUnsaved(saved);
    await taps.resume(saved).catch((problem) => {
      warn(problem.message);
      offerUnsaved(saved);
    });
  };
  dialog.showModal();
}

const saved = store.value;
taps.view = typed.value === null ? "table" : "text";
if (saved && taps.fit(saved) && (!setting.in_game || "new" in root.dataset)) taps.resume(saved);
else if (saved) offerUnsaved(saved);
show(taps.view);
