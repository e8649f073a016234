// The score sheet: a hand is entered, previewed and put in the outbox, and the standing follows the server.
import { entries } from "../editor/entry.js";
import { api } from "../http.js";
import { text } from "../texts.js";
import { Outbox } from "./outbox.js";
import { Preview } from "./preview.js";
import { review } from "./review.js";
import { Scoreboard } from "./scoreboard.js";
import { Standing } from "./standing.js";
import { Stored } from "./storage.js";
import { WaitingList } from "./waiting.js";

const POLL_MS = 8000;
const byId = (id) => document.getElementById(id);
const { game, apiUrl, gameUrl, standingUrl, previewUrl, reviewUrl, disputeUrl, newSheetUrl } = byId("sheet").dataset;

const [entry] = entries;
const standing = new Standing(byId("standing"), standingUrl);
const { names } = standing;
const scoreboard = new Scoreboard(byId("desk"), names);
const waitingList = new WaitingList(byId("outbox"), names, entry.editor.palette);
const preview = new Preview(byId("preview"), previewUrl, (payments) => scoreboard.showPayments(payments));
const draft = new Stored(`draft:${game}`);
const outbox = new Outbox(game, apiUrl, { check: (hand) => preview.check(hand), onChange: draw, onSaved, onLate });

// The sheet's ETag from when the next hand was begun.
let begunAt = draft.value?.etag ?? null;
// The earlier hand that is being replaced or inserted: {action, index}, with the sheet's `etag` or its `key` in the outbox.
let editing = null;
// What happened last. It is shown until the next hand is begun.
let news = null;

function draw() {
  scoreboard.draw(standing, outbox.items.map(({ hand }) => hand), editing);
  waitingList.draw(outbox, standing);
  byId("desk").classList.toggle("ended", !standing.isOpen && !editing && entry.isBlank);
}

async function showPreview() {
  const { hand } = entry;
  byId("save").disabled = !hand;
  if (news) return preview.say(news.sentence, news.tone);
  if (!hand) return preview.say(entry.advice);
  // Hands that are ahead of this one in the outbox decide its dealer, so it cannot be scored before them.
  if (outbox.items.length && outbox.items[0].key !== editing?.key) return preview.say(text("unscored-behind"), "warning");
  await preview.score(hand, editing?.etag ? placeOf(editing) : "");
  if (preview.isUnreadable) byId("save").disabled = true;
}

const placeOf = ({ action, index }) => `?action=${action}&hand=${index}`;

function announce(tone, sentence) {
  news = { tone, sentence };
  showPreview();
}

function complain(sentence) {
  announce("error", sentence);
  window.scrollTo(0, 0);
  return null;
}

function onEntry() {
  news = null;
  if (!editing) keepDraft();
  if (!draft.isLasting && entry.isBlank) news = { tone: "warning", sentence: text("no-storage") };
  draw();
  showPreview();
}

function keepDraft() {
  begunAt = entry.isBlank ? null : (begunAt ?? standing.etag);
  draft.value = begunAt && { state: entry.state, etag: begunAt };
}

/** Our own write took the sheet from one ETag to the next. */
function follow(from, to) {
  standing.follow(from, to);
  outbox.follow(from, to);
  if (begunAt !== from) return;
  begunAt = to;
  draft.value = { ...draft.value, etag: to };
}

function onSaved(key, etag, saved) {
  follow(etag, saved.etag);
  standing.advance(saved.verdict);
  const number = saved.verdict.hands.length;
  // It was already on its way when the edit began.
  if (editing?.key === key) editing = { action: "replace", index: number - 1, etag: saved.etag };
  else if (!editing && (news || entry.isBlank)) announce("success", text("saved", { number }));
  draw();
}

function onLate({ dispute }) {
  location.assign(dispute ? disputeUrl.replace("DISPUTE", dispute) : gameUrl);
}

async function synchronise() {
  await outbox.flush();
  const changed = await standing.refresh();
  // Another device reseated the players, whose names are all over the page. The draft and the outbox are stored.
  if (String(standing.names) !== String(names) && draft.isLasting) return location.reload();
  draw();
  if (changed || preview.failed || preview.question === null) showPreview();
}

/** Changes the sheet as the user saw it. Resolves to the game, or to null after saying why not. */
async function write(method, path, body, etag = standing.drawnEtag) {
  if (hasWaitingHands()) return null;
  try {
    const changed = await api(method, apiUrl + path, { body, headers: { "If-Match": etag } });
    follow(etag, changed.etag);
    return changed;
  } catch (problem) {
    await synchronise();
    // The edited hand may have moved, so the edit starts again. After a lost response it may also have been made.
    if (editing && standing.drawnEtag !== etag) setEditing(null);
    return complain(problem.status === 412 ? text("sheet-changed") : problem.message);
  }
}

function hasWaitingHands() {
  if (outbox.items.length) complain(text("unsent"));
  return outbox.items.length > 0;
}

function save() {
  const { hand, state } = entry;
  const { question } = preview;
  if (editing?.etag) return revise(editing, hand);
  if (question && !confirm(`${question}\n${text("confirm-anyway")}`)) return;
  if (editing) {
    outbox.replace(editing.key, hand, question !== null);
    setEditing(null);
  } else {
    outbox.add({ hand, etag: begunAt, checked: question !== null });
    entry.reset(state.kind === "points" ? "points" : undefined);
  }
  announce("", text("kept-here"));
  window.scrollTo(0, 0);
  synchronise();
}

/** Puts an earlier hand in the controls, or with null, brings back the draft of the next hand. */
function setEditing(target, hand = {}) {
  editing = target;
  outbox.paused = target?.key ?? null;
  if (target) entry.load(hand);
  else entry.state = draft.value?.state ?? {};
  window.scrollTo(0, 0);
}

/** Replaces, inserts or removes a stored hand, once the user has seen the effect. */
async function revise({ action, index, etag }, hand) {
  const choice = await review(reviewUrl + placeOf({ action, index }), hand);
  if (!choice) return;
  const [method, path] = action === "replace" ? ["PUT", ""] : ["POST", `${action}/`];
  if (!(await write(method, `hands/${index}/${path}?keep_deals=${choice.keepDeals}`, hand, etag))) return;
  setEditing(null);
  announce("success", text(`done-${action}`, { number: index + 1 }));
  await synchronise();
}

function storedHandAt(button, action) {
  return { action, index: Number(button.closest("[data-index]").dataset.index), etag: standing.drawnEtag };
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
  "send-late": () => outbox.sendLate(),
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
    const place = outbox.items.findIndex(({ key }) => key === keyOf(button));
    setEditing({ action: "replace", index: standing.handCount + place, key: keyOf(button) }, outbox.items[place].hand);
  },
  drop(button) {
    if (!confirm(text("confirm-drop"))) return;
    if (editing?.key === keyOf(button)) setEditing(null);
    news = null;
    outbox.remove(keyOf(button));
    synchronise();
  },
};

byId("sheet").addEventListener("click", ({ target }) => {
  const control = target.closest("[data-action]");
  if (control) ACTIONS[control.dataset.action](control);
});
window.addEventListener("online", synchronise);
document.addEventListener("visibilitychange", () => document.hidden || synchronise());
setInterval(() => document.hidden || synchronise(), POLL_MS);

if (draft.value) entry.state = draft.value.state;
entry.root.addEventListener("entry", onEntry);
onEntry();
// A message from the previous page would push the Save button off a phone's screen.
for (const message of document.querySelectorAll("main > .notice[role=status]")) {
  announce(message.classList.contains("error") ? "error" : "success", message.textContent);
  message.remove();
}
if (outbox.items.length) synchronise();
