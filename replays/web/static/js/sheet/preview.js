// The line above the Save button: what is still to be entered, or what the server makes of the hand.
import { element } from "../dom.js";
import { fragment } from "../http.js";
import { LiveRegion } from "../live.js";
import { text } from "../texts.js";

export class Preview {
  /** Whether the last request failed, so that it is worth repeating. */
  failed = false;
  #scored = null;

  /** `onPayments` is given the payments of the hand that is shown, or nothing. */
  constructor(region, url, onPayments) {
    this.live = new LiveRegion(region);
    Object.assign(this, { region, url, onPayments });
  }

  /** What to ask before saving the hand that is shown: "" for nothing, or null if it has not been scored. */
  get question() {
    return this.#scored?.dataset.question ?? null;
  }

  get isUnreadable() {
    return Boolean(this.#scored) && this.#scored.dataset.status === "unreadable";
  }

  say(sentence, tone = "") {
    const line = element("p", { className: `outcome ${tone}` }, sentence);
    // A screen reader would read an unchanged line again.
    if (!this.region.hasAttribute("aria-busy") && line.isEqualNode(this.region.firstChild)) return;
    this.live.clear();
    this.#reset();
    this.region.append(line);
  }

  /** `query` says where the hand goes. */
  async score(hand, query) {
    // On a slow connection, the score of what was entered before must not stay on show.
    if (!this.failed) this.say(text("scoring"));
    const answer = await this.live.update(() => fragment(`${this.url}?${new URLSearchParams(query)}`, { method: "POST", body: hand }));
    if (!answer) return;
    this.#scored = this.region.querySelector("[data-status]");
    if (!this.#scored) {
      const status = answer.problem?.status ?? 0;
      this.say(status === 0 || status >= 500 ? text("unscored") : answer.problem.message, "warning");
      this.failed = true;
      return;
    }
    this.failed = false;
    this.onPayments([...this.#scored.querySelector("[data-payments]").content.cloneNode(true).children]);
  }

  #reset() {
    this.#scored = null;
    this.failed = false;
    this.onPayments();
  }
}
