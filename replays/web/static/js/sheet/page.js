// The score sheet: a hand is entered, previewed and put in the outbox, and the standing follows the server.
import { entries } from "../editor/entry.js";
import { api } from "../http.js";
import { text } from "../texts.js";
import { Outbox } from "./outbox.js";
import { Preview } from "./preview.js";
import { review } from "./review.js";
import { Scoreboard } from "./scoreboard.js";
import { reseated } from "./seats.js";
import { Standing } from "./standing.js";
import { WaitingList } from "./waiting.js";

const POLL_MS = 8000;
const byId = (id) => document.getElementById(id);
const { game, apiUrl, gameUrl, standingUrl, previewUrl, disputeUrl, newSheetUrl } = byId("sheet").dataset;

const [entry] = entries;
const standing = new Standing(byId("standing"), standingUrl);
const { names } = standing;
const scoreboard = new Scoreboard(byId("desk"), names);
const waitingList = new WaitingList(byId("outbox"), names, entry.editor.palette);
const preview = new Preview(byId("preview"), previewUrl, (payments) => scoreboard.showPayments(payments));
const outbox = new Outbox(game, { onChange: draw, onSaved, onLate });
const { draft } = outbox;

// The earlier hand that is being replaced or inserted: {action, index}, with its `key` in the outbox,
// or with its `id` on the sheet and the JSON that it `was` there.
let editing = null;
// What happened last. It is shown until the next hand is begun.
let news = null;

function draw() {
  scoreboard.draw(standing, outbox.waiting.map(({ hand }) => hand), editing);
  waitingList.draw(outbox, standing);
  byId("desk").classList.toggle("ended", !standing.isOpen && !editing && entry.isBlank);
}

async function showPreview() {
  const hand = handEntered();
  byId("save").disabled = !hand;
  if (news) return preview.say(news.sentence, news.tone);
  if (!hand) return preview.say(entry.advice);
  // Hands that are ahead of this one in the outbox decide its dealer, so it cannot be scored before them.
  if (outbox.items.length && outbox.items[0].key !== editing?.key) return preview.say(text("unscored-behind"), "warning");
  await preview.score(hand, isOnSheet(editing) ? placeOf(editing) : outbox.queryAfter(draft.value?.etag ?? standing.etag));
  if (preview.isUnreadable) byId("save").disabled = true;
}

const handEntered = () => reseated(entry.hand, names, standing.names);
const isOnSheet = (target) => target?.id !== undefined;
const placeOf = ({ action, id }) => ({ action, hand: id });

function announce(tone, sentence) {
  news = { tone, sentence };
  showPreview();
}

function complain(sentence) {
  announce("error", sentence);
  window.scrollTo(0, 0);
}

function onEntry() {
  news = null;
  if (!editing) keepDraft();
  if (!draft.isLasting && entry.isBlank) news = { tone: "warning", sentence: text("no-storage") };
  draw();
  showPreview();
}

function keepDraft() {
  const { etag, after } = draft.value ?? { etag: standing.etag, after: standing.lastHandId };
  draft.value = entry.isBlank ? null : { state: entry.state, names, etag, after };
}

/** Brings what was entered here up to the sheet that is drawn. Only another device's hand makes the draft doubtful. */
function catchUp() {
  const { etag, lastHandId } = standing;
  if (draft.value?.etag === etag || draft.value?.after === lastHandId) draft.value = { ...draft.value, etag, after: lastHandId };
  if (isOnSheet(editing) && standing.handIds.includes(editing.id)) editing.index = standing.handIds.indexOf(editing.id);
}

const isPlayedOut = (hand) => "winner" in hand || hand.showdown || hand.exhausted;

/** The next hand starts with the side stakes of the last. */
function carryStakes() {
  const last = outbox.waiting.map(({ hand }) => hand).filter(isPlayedOut).pop();
  entry.carry(reseated({ stakes: (last ? last.side_stakes : standing.sideStakes) ?? [] }, standing.names, names).stakes, Boolean(editing));
}

function onSaved({ key, etag, game: saved, isTakenBack }) {
  standing.follow(etag, saved);
  const number = saved.hand_ids.length;
  // It was already on its way when the edit began.
  if (editing?.key === key) editing = { action: "replace", index: number - 1, id: saved.hand_ids[number - 1] };
  else if (!editing && (news || entry.isBlank)) announce("success", text(isTakenBack ? "taken-back" : "saved", { number }));
  draw();
}

function onLate({ dispute }) {
  location.assign(dispute ? disputeUrl.replace("DISPUTE", dispute) : gameUrl);
}

async function synchronise() {
  await outbox.flush();
  const changed = await standing.refresh();
  if (changed) catchUp();
  outbox.reseat(standing.names);
  if (changed) carryStakes();
  // Another device reseated the players, whose names are all over the page. The draft and the outbox are stored.
  if (String(standing.names) !== String(names) && draft.isLasting) return location.reload();
  draw();
  if (changed || preview.failed || preview.question === null) showPreview();
}

/** Changes the sheet as it is at `etag`. Resolves to whether it did, and otherwise says why not. */
async function write(method, path, body, etag = standing.drawnEtag) {
  if (hasWaitingHands()) return false;
  try {
    const changed = await api(method, apiUrl + path, { body, headers: { "If-Match": etag } });
    standing.follow(etag, changed);
    outbox.follow(etag, changed.etag);
    return true;
  } catch (problem) {
    await synchronise();
    complain(problem.status === 412 ? text("sheet-changed") : problem.message);
    return false;
  }
}

function hasWaitingHands() {
  if (outbox.items.length) complain(text("unsent"));
  return outbox.items.length > 0;
}

function save() {
  const { question } = preview;
  if (isOnSheet(editing)) return revise(editing, handEntered());
  const item = { hand: handEntered(), names: standing.names, checked: question !== null };
  if (question && !confirm(`${question}\n${text("confirm-anyway")}`)) return;
  if (editing) {
    outbox.replace(editing.key, item);
    setEditing(null);
  } else {
    outbox.add({ ...item, etag: draft.value?.etag ?? standing.etag });
    if (isPlayedOut(item.hand)) entry.carry(entry.hand.side_stakes, true);
    entry.reset(entry.state.kind === "points" ? "points" : undefined);
  }
  announce("", text("kept-here"));
  window.scrollTo(0, 0);
  synchronise();
}

/** Puts an earlier hand in the controls, or with null, brings back the draft of the next hand. */
function setEditing(target, hand = {}) {
  editing = target;
  outbox.pause(target?.key);
  if (target) entry.load(hand);
  else entry.state = reseated(draft.value?.state ?? {}, draft.value?.names, names);
  window.scrollTo(0, 0);
}

/** Replaces, inserts or removes a stored hand, once the user has seen the effect. */
async function revise(target, hand) {
  await synchronise();
  const { action, index, id, was } = target;
  const etag = standing.drawnEtag;
  const choice = await review(placeOf(target), hand, was && was !== standing.editable(id) ? text("changed-meanwhile") : "");
  if (!choice) return;
  const [method, path] = action === "replace" ? ["PUT", ""] : ["POST", `${action}/`];
  if (!(await write(method, `hands/${index}/${path}?hand_id=${id}&keep_deals=${choice.keepDeals}`, hand, etag))) return;
  setEditing(null);
  announce("success", text(`done-${action}`, { number: index + 1 }));
  await synchronise();
}

async function undo() {
  await synchronise();
  const etag = standing.drawnEtag;
  if (!(await review({ action: "undo" })) || !(await write("POST", "undo/", {}, etag))) return;
  setEditing(null);
  announce("success", text("done-undo"));
  await synchronise();
}

function storedHandAt(button, action) {
  const id = Number(button.closest("[data-id]").dataset.id);
  return { action, id, index: standing.handIds.indexOf(id), was: standing.editable(id) };
}

const keyOf = (button) => button.closest("[data-key]").dataset.key;

const ACTIONS = {
  save,
  "use-points": (button) => (entry.state = { ...entry.state, points: button.value }),
  "open-row"(row) {
    const { hidden } = row.nextElementSibling;
    for (const other of document.querySelectorAll(".hand-actions")) other.hidden = !(hidden && other === row.nextElementSibling);
    for (const other of document.querySelectorAll(".hand-row")) other.querySelector("button").setAttribute("aria-expanded", hidden && other === row);
  },
  replace: (button) => hasWaitingHands() || setEditing(storedHandAt(button, "replace"), JSON.parse(button.dataset.hand)),
  insert: (button) => hasWaitingHands() || setEditing(storedHandAt(button, "insert")),
  remove: (button) => hasWaitingHands() || revise(storedHandAt(button, "remove")),
  undo: () => hasWaitingHands() || undo(),
  "cancel-edit"() {
    setEditing(null);
    synchronise();
  },
  reseat: (button) => hasWaitingHands() || location.assign(button.dataset.url),
  swap(button) {
    if (hasWaitingHands() || ((draft.value || editing) && !confirm(text("confirm-swap-unsaved")))) return;
    location.assign(button.dataset.url);
  },
  async finish() {
    if (hasWaitingHands() || !confirm(text(draft.value || editing ? "confirm-finish-unsaved" : "confirm-finish"))) return;
    if (!(await write("POST", "finish/"))) return;
    draft.value = null;
    location.assign(gameUrl);
  },
  async discard() {
    if (hasWaitingHands() || !confirm(text("confirm-discard")) || !(await write("POST", "discard/"))) return;
    draft.value = null;
    location.assign(newSheetUrl);
  },
  retry: synchronise,
  async "send-late"() {
    // They can change who dealt in the game after a swap.
    const mayMoveDeals = standing.nextGame && standing.lateHands === "added";
    if (!mayMoveDeals || (await review({ action: "late" }, outbox.items.map(({ hand }) => hand)))) outbox.sendLate();
  },
  "move-to-next"(button) {
    if (editing) setEditing(null);
    if (!outbox.moveTo(standing.nextGame.id, keyOf(button))) return complain(text("no-storage"));
    if (!outbox.items.length) location.assign(standing.nextGame.url);
  },
  approve(button) {
    outbox.approve(keyOf(button));
    synchronise();
  },
  insist(button) {
    outbox.insist(keyOf(button), standing.drawnEtag);
    synchronise();
  },
  "change-waiting"(button) {
    const place = outbox.waiting.findIndex(({ key }) => key === keyOf(button));
    const item = outbox.waiting[place];
    setEditing({ action: "replace", index: standing.handCount + place, key: item.key }, reseated(item.hand, item.names, names));
  },
  drop(button) {
    if (!confirm(text("confirm-drop"))) return;
    if (editing?.key === keyOf(button)) setEditing(null);
    news = null;
    outbox.drop(keyOf(button));
    synchronise();
  },
  dismiss(button) {
    outbox.drop(keyOf(button));
    synchronise();
  },
};

byId("sheet").addEventListener("click", ({ target }) => {
  const control = target.closest("[data-action]");
  if (control) ACTIONS[control.dataset.action](control);
});
window.addEventListener("online", synchronise);
window.addEventListener("pageshow", ({ persisted }) => persisted && synchronise());
document.addEventListener("visibilitychange", () => document.hidden || synchronise());
setInterval(() => document.hidden || synchronise(), POLL_MS);

catchUp();
outbox.reseat(names);
carryStakes();
setEditing(null);
entry.root.addEventListener("entry", onEntry);
onEntry();
// A message from the previous page would push the Save button off a phone's screen.
for (const message of document.querySelectorAll("main > .notice[role=status]")) {
  announce(message.classList.contains("error") ? "error" : "success", message.textContent);
  message.remove();
}
if (outbox.items.length) synchronise();
