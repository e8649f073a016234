// Hands on their way to the server, in order. Each is stored before it is sent and removed only once it is acknowledged.
//
// An item has these fields. Phones keep items across upgrades, so only the first three may be relied on.
//   hand      the hand as a record holds it
//   key       its Idempotency-Key, so that sending it again after a lost response adds nothing
//   etag      the sheet that its writer saw, so that it is held back if another device wrote first
//   checked   the server had no question about it, or the writer has answered the question
//   question  what the server asks before it is stored
//   refusal   why the server would not store it
//   late      the Idempotency-Key of its batch, once it is being added to a game that has ended
import { api, newKey } from "../http.js";
import { Stored } from "./storage.js";

// Only these prove that the hand was not saved, by this attempt or an earlier one.
const REFUSALS = [400, 409, 412, 413, 422];
// An ETag that no sheet has.
const UNSEEN = '"0"';

export class Outbox {
  /** Why the last attempt got no verdict either way, or null. */
  obstacle = null;
  isSending = false;
  /** The key of the item that is being edited, which must not be sent meanwhile. */
  paused = null;

  /** `check(hand)` resolves to the server's question about a hand, if it has one. */
  constructor(game, url, { check, onSaved, onLate, onChange }) {
    this.stored = new Stored(`outbox:${game}`, []);
    Object.assign(this, { url, check, onSaved, onLate, onChange });
  }

  get items() {
    return this.stored.value;
  }

  add(item) {
    this.#store([...this.items, { ...item, key: newKey() }]);
  }

  /** The ETag stays, so if an earlier attempt was stored after all, this one is held back instead of being added twice. */
  replace(key, hand, checked) {
    this.#store(this.items.map((item) => (item.key === key ? { hand, checked, etag: item.etag, key: newKey() } : item)));
  }

  remove(...keys) {
    this.#store(this.items.filter((item) => !keys.includes(item.key)));
  }

  /** Our own write took the sheet from one ETag to the next, so the items behind it follow. */
  follow(from, to) {
    this.#store(this.items.map((item) => (item.etag === from ? { ...item, etag: to } : item)));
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
    const target = new Stored(`outbox:${game}`, []);
    target.value = [...target.value, ...moved.map(({ hand }) => ({ hand, key: newKey(), etag: UNSEEN, refusal: { status: 412 } }))];
    if (target.isLasting) this.remove(...keysOf(moved));
    return target.isLasting;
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
      for (let item; (item = this.items[0]) && !item.refusal && !item.question && item.key !== this.paused; ) {
        if (item.late) await this.#sendBatch(this.items.filter(({ late }) => late === item.late));
        else if (item.checked) await this.#send(item);
        else await this.#check(item);
      }
    });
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

  async #check({ key, hand }) {
    const question = await this.#attempt([key], () => this.check(hand));
    if (question !== null) this.#update([key], { question, checked: !question });
  }

  async #send({ key, etag, hand }) {
    const headers = { "Idempotency-Key": key, "If-Match": etag };
    const game = await this.#attempt([key], () => api("POST", `${this.url}hands/`, { body: hand, headers }));
    if (!game) return;
    this.remove(key);
    this.onSaved(key, etag, game);
  }

  async #sendBatch(items) {
    const request = { body: { hands: items.map(({ hand }) => hand) }, headers: { "Idempotency-Key": items[0].late } };
    const answer = await this.#attempt(keysOf(items), () => api("POST", `${this.url}late-hands/`, request));
    if (!answer) return;
    this.remove(...keysOf(items));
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

  #update(keys, fields) {
    this.#store(this.items.map((item) => (keys.includes(item.key) ? { ...item, ...fields } : item)));
  }

  #store(items) {
    this.stored.value = items.length ? items : null;
    this.onChange();
  }
}

const keysOf = (items) => items.map(({ key }) => key);
