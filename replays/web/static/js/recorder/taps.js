// The taps so far, kept on the device. Every request carries all of them, so none can be lost or overtaken.
import { api } from "../http.js";

// At most 200 requests a minute from one phone, however fast it is tapped.
const GAP_MS = 300;
const RETRY_MS = 2000;
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

export class Taps {
  #isAsking = false;
  #isStale = false;
  #answered = [];

  /**
   * `setting` is what the page starts from, and `basis` identifies the stored hand and seating behind it.
   * `listener` has `waiting(count)`, `answered(…)` and `failed(…)`.
   */
  constructor(url, setting, basis, store, listener) {
    Object.assign(this, { url, setting, basis, store, listener, view: "table", list: [] });
  }

  /** Whether taps that were stored were made on this very hand. */
  fit(saved) {
    return (saved.basis ?? "") === this.basis;
  }

  /** Goes on from stored taps. Those made on another hand or seating are taken over as a log, by the players' names. */
  async resume(saved) {
    const { taps, hands, isBlank, start } = saved;
    const setting = { ...this.setting, start: { ...this.setting.start, ...start, hands }, is_blank: isBlank };
    if (this.fit(saved)) return Object.assign(this, { setting, list: taps }).refresh();
    const { text } = await api("POST", this.url, { body: { ...setting, taps, view: "result" } });
    this.replace(text ? [{ do: "adopt", text }] : []);
  }

  add(tap) {
    this.replace([...this.list, tap]);
  }

  undo() {
    this.replace(this.list.slice(0, -1));
  }

  replace(list) {
    this.#keep(list);
    this.refresh();
  }

  /** One request of its own, outside the queue. */
  ask(view) {
    return api("POST", this.url, { body: { ...this.setting, taps: this.list, view } });
  }

  async refresh() {
    this.#isStale = true;
    this.#reportWaiting();
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#isStale) await Promise.all([this.#askOnce(), pause(GAP_MS)]);
    this.#isAsking = false;
  }

  async #askOnce() {
    const { list: sent, view } = this;
    this.#isStale = false;
    const { answer, problem } = await this.ask(view).then((answer) => ({ answer }), (problem) => ({ problem }));
    if (problem) {
      const willRetry = problem.status === 0 || problem.status === 429 || problem.status >= 500;
      this.listener.failed(problem, willRetry);
      if (willRetry) await pause(RETRY_MS);
      this.#isStale ||= willRetry;
      return;
    }
    const refusals = new Map(answer.refusals.map(([index, reason]) => [sent[index], reason]));
    if (refusals.size) this.#keep(this.list.filter((tap) => !refusals.has(tap)));
    this.#answered = sent;
    if (this.#isStale) this.#reportWaiting();
    this.listener.answered(answer, { view, refusals, isCurrent: !this.#isStale });
  }

  #keep(taps) {
    this.list = taps;
    const { hands, ...start } = this.setting.start;
    this.store.value = taps.length ? { basis: this.basis, start, hands, isBlank: this.setting.is_blank, taps } : null;
  }

  #reportWaiting() {
    this.listener.waiting(this.list.filter((tap) => !this.#answered.includes(tap)).length);
  }
}
