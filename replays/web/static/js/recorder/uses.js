// What is done with a finished log: links, forms, downloads, and saving it to an open game.
import { element } from "../dom.js";
import { api, newKey } from "../http.js";
import { review } from "../sheet/review.js";

const SAVED_FILE_MS = 60000;

export class Uses {
  #answer = null;
  #key = null;

  /** `onSaved()` follows a save to the game, and `onProblem(problem)` a refusal. */
  constructor(root, { onSaved, onProblem }) {
    this.root = root;
    for (const button of root.querySelectorAll("[data-download]")) button.addEventListener("click", () => this.#download(button.dataset.download));
    root.querySelector("#save")?.addEventListener("click", async ({ currentTarget: button }) => {
      button.disabled = true;
      const isSaved = await this.#save(button.dataset).catch(onProblem);
      button.disabled = Boolean(isSaved);
      if (!isSaved) return;
      onSaved();
      location.assign(button.dataset.back);
    });
  }

  /** Nothing can be used while the screen is behind the taps. */
  withdraw() {
    this.root.disabled = true;
  }

  offer(answer) {
    this.root.hidden = this.root.disabled = !answer.record;
    if (!answer.record) return;
    // The same log keeps its key, so that a second try after a lost answer stores it once.
    if (answer.text !== this.#answer?.text) this.#key = newKey();
    this.#answer = answer;
    for (const field of this.root.querySelectorAll("[data-hand]")) field.value = JSON.stringify(answer.record.hands[0]);
    for (const link of this.root.querySelectorAll("[data-link]")) link.href = `${link.dataset.link}?log=${answer.link}`;
  }

  /** Resolves to the game, or to null if the user goes back from the preview of a replacement. */
  async #save({ url, etag, handId }) {
    const [body] = this.#answer.record.hands;
    if (!handId) return api("POST", url, { body, headers: { "If-Match": etag, "Idempotency-Key": this.#key } });
    const choice = await review({ action: "replace", hand: handId }, body);
    return choice && api("PUT", `${url}?hand_id=${handId}&keep_deals=${choice.keepDeals}`, { body, headers: { "If-Match": etag } });
  }

  #download(kind) {
    const [content, type] = kind === "json" ? [JSON.stringify(this.#answer.record), "application/json"] : [this.#answer.text, "text/plain"];
    const href = URL.createObjectURL(new Blob([content], { type: `${type};charset=utf-8` }));
    element("a", { href, download: `hand.${kind}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), SAVED_FILE_MS);
  }
}
