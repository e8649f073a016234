// A game's hands on their way to the server, in order. Each is stored before it is sent, and removed once it is acknowledged.
//
// An item has these fields. Phones keep items across upgrades, so only the first three may be relied on.
//   hand      the hand as a record holds it
//   key       its Idempotency-Key, so that sending it again after a lost response adds nothing
//   etag      the sheet that its writer saw, so that it is held back if another device wrote first
//   names     who sat in the seats that the hand names
//   checked   the server had no question about it, or the writer has answered the question
//   question  what the server asks before it is stored
//   refusal   why the server would not store it
//   late      the Idempotency-Key of its batch, once it is being added to a game that has ended
//   paused    it is being edited, and must not be sent meanwhile
//   dropped   it was thrown away, and must be taken back if it had arrived
//   arrived   the number of the hand that it became, if that could not be taken back
import { element } from "../dom.js";
import { api, fragment, newKey, Problem } from "../http.js";
import { text } from "../texts.js";
import { reseated } from "./seats.js";
import { Stored } from "./storage.js";

// Only these prove that the hand was not saved, by this attempt or an earlier one.
const REFUSALS = [400, 409, 412, 413, 422];
// An ETag that no sheet has.
const UNSEEN = '"0"';
// The game and ETag that this device's latest hand led to.
const lastSent = new Stored("last-sent");

export class Outbox {
  /** Why the last attempt got no verdict either way, or null. */
  obstacle = null;
  isSending = false;

  constructor(game, { onChange, onSaved = () => {}, onLate = () => {} }) {
    const { apiUrl, previewUrl } = document.getElementById("unsent-hands").dataset;
    const [url, questionUrl] = [apiUrl, previewUrl].map((each) => each.replace("GAME", encodeURIComponent(game)));
    Object.assign(this, { game, url, questionUrl, onChange, onSaved, onLate });
    this.stored = new Stored(`outbox:${game}`, []);
    /** The hand that is being entered after these: its `state`, `names` and `etag`, and the id of the hand it comes `after`. */
    this.draft = new Stored(`draft:${game}`);
  }

  get items() {
    return this.stored.value;
  }

  get waiting() {
    return this.items.filter((item) => !item.dropped);
  }

  add(item) {
    this.#store([...this.items, { ...item, key: newKey() }]);
  }

  replace(key, fields) {
    const replaced = (item) => [...this.#leftOf(item), { ...fields, etag: item.etag, key: newKey() }];
    this.#store(this.items.flatMap((item) => (item.key === key ? replaced(item) : item)));
  }

  drop(key) {
    this.#store(this.items.flatMap((item) => (item.key === key ? this.#leftOf(item) : item)));
  }

  /** Holds back the item with this key, and no other. */
  pause(key) {
    this.#store(this.items.map((item) => ({ ...item, paused: item.key === key })));
  }

  /** Our own write took the sheet from one ETag to the next, so what was entered behind it follows. */
  follow(from, to) {
    if (this.draft.value?.etag === from) this.draft.value = { ...this.draft.value, etag: to };
    this.#store(this.items.map((item) => (item.etag === from ? { ...item, etag: to } : item)));
  }

  /** Keeps each hand with its players. One that may have arrived must be sent again as it was, until it is refused. */
  reseat(names) {
    const isStale = (item) => item.names && String(item.names) !== String(names) && !this.#mayHaveArrived(item);
    for (const item of this.items.filter(isStale)) {
      this.#update([item.key], { hand: reseated(item.hand, item.names, names), names, checked: false, question: null });
    }
  }

  /** The writer has answered the item's question, and wants it stored as it is. */
  approve(key) {
    this.#update([key], { checked: true, question: null });
  }

  /** The writer has seen the sheet at `etag` and still wants the item. Those behind it are asked about in turn. */
  insist(key, etag) {
    this.#update([key], { etag, refusal: null });
  }

  /**
   * Moves an item and those behind it to another game's outbox, and says whether that could be stored.
   * They are held back there like any overtaken hand, because that sheet may already have them.
   */
  moveTo(game, key) {
    const moved = this.items.slice(keysOf(this.items).indexOf(key));
    const held = moved.map(({ hand, names }) => ({ hand, names, key: newKey(), etag: UNSEEN, refusal: { status: 412 } }));
    const target = new Stored(`outbox:${game}`, []);
    target.value = [...target.value, ...held];
    if (target.isLasting) this.#remove(keysOf(moved));
    return target.isLasting;
  }

  /** The query for the preview of a hand begun at `etag`. If another device wrote that, the server looks for a repeat. */
  queryAfter(etag) {
    return lastSent.value === this.game + etag ? {} : { after: etag };
  }

  /** Adds all the items to a game that has ended, unless the server has a question about one. */
  async sendLate() {
    await this.#exclusively(async () => {
      for (const item of this.items) if (!item.checked) await this.#check(item);
      if (this.items.every((item) => item.checked)) this.#update(keysOf(this.items), { late: newKey(), refusal: null });
    });
    await this.flush();
  }

  flush() {
    return this.#exclusively(async () => {
      for (let item; (item = this.items[0]) && !item.refusal && !item.question && !item.paused; ) {
        if (item.late) await this.#sendBatch(this.items.filter(({ late }) => late === item.late));
        else if (item.checked) await this.#send(item);
        else await this.#check(item);
      }
    });
  }

  /** Only the first item is ever sent by itself, and its response may have been lost. */
  #mayHaveArrived(item) {
    return item.late || (item.key === this.items[0].key && item.checked && !item.refusal);
  }

  /** What stays in the outbox of an item that is no longer wanted. */
  #leftOf(item) {
    return this.#mayHaveArrived(item) ? [{ ...item, dropped: true, paused: false }] : [];
  }

  async #exclusively(work) {
    if (this.isSending) return;
    this.isSending = true;
    try {
      await work();
      this.obstacle = null;
    } catch (problem) {
      this.obstacle = problem;
    }
    this.isSending = false;
    this.onChange();
  }

  async #check({ key, hand, etag }) {
    const url = `${this.questionUrl}?${new URLSearchParams(this.queryAfter(etag))}`;
    const innerHTML = await this.#attempt([key], () => fragment(url, { method: "POST", body: hand }));
    if (innerHTML === null) return;
    const question = element("template", { innerHTML }).content.querySelector("[data-question]")?.dataset.question;
    // Not our response: a Wi-Fi captive portal, for example.
    if (question === undefined) throw new Problem(0, { detail: text("no-connection") });
    this.#update([key], { question, checked: !question });
  }

  /** A dropped hand goes with an ETag that is sure to be refused, so only the answer to an earlier attempt can come back. */
  async #send({ key, etag, hand, dropped }) {
    const headers = { "Idempotency-Key": key, "If-Match": dropped ? UNSEEN : etag };
    const game = await this.#attempt([key], () => api("POST", `${this.url}hands/`, { body: hand, headers }));
    const isDropped = this.items.some((item) => item.key === key && item.dropped);
    if (isDropped) return game ? this.#takeBack(key, etag, game) : this.#remove([key]);
    if (game) this.#acknowledge(key, etag, game);
  }

  /** Only while nothing has followed it. After that, its removal needs a preview. */
  async #takeBack(key, etag, { etag: saved, hand_ids: ids }) {
    const headers = { "Idempotency-Key": `${key}-back`, "If-Match": saved };
    const game = await this.#attempt([key], () => api("POST", `${this.url}hands/${ids.length - 1}/remove/`, { headers }));
    if (!game) return this.#update([key], { dropped: false, arrived: ids.length });
    // Hands behind it may have been entered on a sheet that already showed it.
    this.follow(saved, game.etag);
    this.#acknowledge(key, etag, game, true);
  }

  #acknowledge(key, etag, game, isTakenBack = false) {
    lastSent.value = this.game + game.etag;
    this.follow(etag, game.etag);
    this.#remove([key]);
    this.onSaved({ key, etag, game, isTakenBack });
  }

  async #sendBatch(items) {
    const request = { body: { hands: items.map(({ hand }) => hand) }, headers: { "Idempotency-Key": items[0].late } };
    const answer = await this.#attempt(keysOf(items), () => api("POST", `${this.url}late-hands/`, request));
    if (!answer) return;
    this.#remove(keysOf(items));
    this.onLate(answer);
  }

  /** Resolves to the response, or to null after noting a refusal on the items. Any other failure is thrown. */
  async #attempt(keys, request) {
    try {
      return await request();
    } catch (problem) {
      if (!REFUSALS.includes(problem.status)) throw problem;
      this.#update(keys, { refusal: { status: problem.status, detail: problem.message }, late: null });
      return null;
    }
  }

  #remove(keys) {
    this.#store(this.items.filter((item) => !keys.includes(item.key)));
  }

  #update(keys, fields) {
    this.#store(this.items.map((item) => (keys.includes(item.key) ? { ...item, ...fields } : item)));
  }

  #store(items) {
    this.stored.value = items.length ? items : null;
    this.onChange();
  }
}

const keysOf = (items) => items.map(({ key }) => key);
