// Hands on their way to the server, in order. Each is stored before it is sent and removed only once it is acknowledged.
//
// A hand keeps one Idempotency-Key, so sending it again after a lost answer adds nothing. It also keeps the ETag of the
// sheet that its writer was looking at, so that it is held back if another device wrote first.
import { api, newKey } from "../http.js";
import { Stored } from "./storage.js";

// Only these prove that the hand was not saved, by this attempt or an earlier one.
const REFUSALS = [400, 409, 412, 413, 422];

export class Outbox {
  /** Why the last attempt got no verdict either way, or null. */
  obstacle = null;
  #sending = false;

  constructor(game, url, { onSaved, onChange }) {
    this.stored = new Stored(`outbox:${game}`, []);
    Object.assign(this, { url, onSaved, onChange });
  }

  get items() {
    return this.stored.value;
  }

  add(item) {
    this.#store([...this.items, { ...item, key: newKey() }]);
  }

  remove(key) {
    this.#store(this.items.filter((item) => item.key !== key));
  }

  /** After our own write took the sheet from one ETag to the next, what waits behind it follows on. */
  follow(from, to) {
    this.#store(this.items.map((item) => (item.etag === from ? { ...item, etag: to } : item)));
  }

  /** The writer has seen the sheet at `etag` and still wants the first hand. Those behind it are asked about in turn. */
  insist(etag) {
    const [first, ...rest] = this.items;
    this.#store([{ ...first, etag, refusal: null }, ...rest]);
  }

  async flush() {
    if (this.#sending) return;
    this.#sending = true;
    this.obstacle = null;
    while (this.items.length && !this.items[0].refusal && !this.obstacle) await this.#send(this.items[0]);
    this.#sending = false;
    this.onChange();
  }

  async #send({ key, etag, hand }) {
    let game;
    try {
      game = await api("POST", this.url, { body: hand, headers: { "Idempotency-Key": key, "If-Match": etag } });
    } catch (problem) {
      const refusal = { status: problem.status, detail: problem.message };
      if (REFUSALS.includes(problem.status)) this.#store(this.items.map((item) => (item.key === key ? { ...item, refusal } : item)));
      else this.obstacle = problem;
      return;
    }
    this.remove(key);
    this.onSaved(etag, game);
  }

  #store(items) {
    this.stored.value = items.length ? items : null;
    this.onChange();
  }
}
