// The score sheet: a hand is entered, previewed and put in the outbox, and the standing follows the server.
import { element } from "../dom.js";
import { entries } from "../editor/entry.js";
import { api, fragment } from "../http.js";
import { LiveRegion } from "../live.js";
import { text } from "../texts.js";
import { Outbox } from "./outbox.js";
import { Standing } from "./standing.js";
import { Stored } from "./storage.js";
import { drawWaiting } from "./waiting.js";

const POLL_MS = 8000;
const byId = (id) => document.getElementById(id);
const { game, apiUrl, gameUrl, standingUrl, previewUrl } = byId("sheet").dataset;

const [entry] = entries;
const standing = new Standing(byId("standing"), standingUrl);
const preview = new LiveRegion(byId("preview"));
const draft = new Stored(`draft:${game}`);
const outbox = new Outbox(game, `${apiUrl}hands/`, {
  onChange: () => drawWaiting(byId("outbox"), outbox, entry),
  onSaved: (etag, saved) => {
    follow(etag, saved.etag);
    announce("success", text("saved", { number: saved.verdict.hands.length }));
  },
});
// The sheet's ETag from when the hand being entered was begun.
let begunAt = draft.value?.etag ?? null;
let previewFailed = false;

function announce(tone, sentence) {
  Object.assign(byId("news"), { className: `notice ${tone}`, textContent: sentence, hidden: !sentence });
}

function follow(from, to) {
  standing.follow(from, to);
  outbox.follow(from, to);
  if (begunAt !== from) return;
  begunAt = to;
  keepDraft();
}

function keepDraft() {
  begunAt = entry.isBlank ? null : (begunAt ?? standing.etag);
  draft.value = begunAt && { state: entry.state, etag: begunAt };
  if (!draft.isLasting) announce("warning", text("no-storage"));
}

async function showPreview() {
  const { hand } = entry;
  byId("entry").hidden = !standing.isOpen && entry.isBlank;
  byId("save").disabled = true;
  previewFailed = false;
  if (!hand || !standing.isOpen) return preview.clear();
  const outcome = await preview.update(() => fragment(previewUrl, { method: "POST", body: hand }));
  if (!outcome) return;
  const unreachable = outcome.problem?.status === 0 || outcome.problem?.status >= 500;
  if (unreachable) preview.region.replaceChildren(element("p", { className: "notice warning" }, text("unscored")));
  previewFailed = Boolean(outcome.problem);
  byId("save").disabled = !unreachable && !preview.region.querySelector("[data-status]");
}

async function synchronise() {
  await outbox.flush();
  if ((await standing.refresh()) || (previewFailed && navigator.onLine)) showPreview();
}

function save() {
  if (preview.region.querySelector('[data-status="illegal"]') && !confirm(text("confirm-illegal"))) return;
  const { hand, state } = entry;
  outbox.add({ hand, state, etag: begunAt });
  announce("", "");
  entry.state = { kind: state.kind === "points" ? "points" : "tiles" };
  window.scrollTo(0, 0);
  synchronise();
}

/** Changes the sheet as it is drawn. Resolves to the game, or to null after saying why not. */
async function write(method, path, question) {
  if (outbox.items.length) return complain(text("unsent"));
  if (!confirm(question)) return null;
  const etag = standing.drawnEtag;
  try {
    const changed = await api(method, apiUrl + path, { headers: { "If-Match": etag } });
    follow(etag, changed.etag);
    return changed;
  } catch (problem) {
    synchronise();
    return complain(problem.status === 412 ? text("sheet-changed") : problem.message);
  }
}

function complain(sentence) {
  announce("error", sentence);
  byId("news").focus();
  return null;
}

const ACTIONS = {
  async "take-back"() {
    const { handCount: number, lastHand } = standing;
    if (!(await write("DELETE", `hands/${number - 1}/`, text("confirm-take-back", { number })))) return;
    if (entry.isBlank) entry.load(lastHand);
    announce("success", text("taken-back", { number }));
    byId("news").focus();
    synchronise();
  },
  async finish() {
    if (!(await write("POST", "finish/", text(entry.isBlank ? "confirm-finish" : "confirm-finish-unsaved")))) return;
    draft.value = null;
    location.assign(gameUrl);
  },
  retry: synchronise,
  insist() {
    outbox.insist(standing.drawnEtag);
    synchronise();
  },
  edit() {
    if (!entry.isBlank && !confirm(text("confirm-replace"))) return;
    const [{ key, state }] = outbox.items;
    begunAt = null;
    entry.state = state;
    outbox.remove(key);
  },
  drop() {
    if (!confirm(text("confirm-drop"))) return;
    outbox.remove(outbox.items[0].key);
    synchronise();
  },
};

byId("sheet").addEventListener("click", ({ target }) => {
  for (const [name, act] of Object.entries(ACTIONS)) if (target.matches(`button[data-${name}]`)) act();
});
byId("save").addEventListener("click", save);
window.addEventListener("online", synchronise);
document.addEventListener("visibilitychange", () => document.hidden || synchronise());
setInterval(() => document.hidden || synchronise(), POLL_MS);

if (draft.value) entry.state = draft.value.state;
entry.root.addEventListener("entry", keepDraft);
entry.root.addEventListener("entry", showPreview);
showPreview();
outbox.onChange();
if (outbox.items.length) synchronise();
