// The totals and hands so far, as the server last drew them.
import { fragment } from "../http.js";

export class Standing {
  #asked = 0;

  constructor(root, url) {
    Object.assign(this, { root, url });
    /** The latest version that the user knows of: what is drawn, or what their own write has since made of it. */
    this.etag = this.#facts.etag;
  }

  get isOpen() {
    return this.#facts.state === "open";
  }

  get handIds() {
    return JSON.parse(this.#facts.handIds);
  }

  get handCount() {
    return this.handIds.length;
  }

  get lastHandId() {
    return this.handIds.pop() ?? null;
  }

  /** The hand with this id as JSON, unless it is gone or has a move log. */
  editable(id) {
    return this.root.querySelector(`[data-id="${id}"] [data-hand]`)?.dataset.hand;
  }

  /** What becomes of hands that arrive after the game has ended: "added", "referred" or "refused". */
  get lateHands() {
    return this.#facts.lateHands;
  }

  /** The game that followed this one when a player was swapped, if any. */
  get nextGame() {
    const link = this.root.querySelector("[data-next-game]");
    return link && { id: link.dataset.nextGame, url: link.href };
  }

  get names() {
    return JSON.parse(this.#facts.names);
  }

  /** The dealer and streak of the next hand. */
  get deal() {
    return { dealer: Number(this.#facts.dealer), streak: Number(this.#facts.streak) };
  }

  get sideStakes() {
    return JSON.parse(this.#facts.sideStakes);
  }

  /** Each seat's total, as the server wrote it. */
  get totals() {
    return [...this.root.querySelector("[data-totals]").content.cloneNode(true).children];
  }

  get drawnEtag() {
    return this.#facts.etag;
  }

  get #facts() {
    return this.root.querySelector("[data-etag]").dataset;
  }

  /** Takes the hands and the deal from the response to our own write, since the next refresh may not get through. */
  follow(from, { etag, hand_ids: ids, verdict }) {
    // An answer that is still on its way was drawn before this write.
    this.#asked++;
    if (this.etag !== from) return;
    this.etag = etag;
    Object.assign(this.#facts, { handIds: JSON.stringify(ids), dealer: verdict.next_dealer, streak: verdict.next_streak });
  }

  /** Resolves to whether anything changed. A failure leaves what is there, for the next attempt to replace. */
  async refresh() {
    const question = ++this.#asked;
    const markup = await fragment(`${this.url}?${new URLSearchParams({ seen: this.drawnEtag })}`).catch(() => "");
    if (question !== this.#asked || !markup.includes("data-etag")) return false;
    this.root.innerHTML = markup;
    this.etag = this.drawnEtag;
    return true;
  }
}
