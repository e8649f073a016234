import { element } from "./dom.js";

const PAUSE_MS = 120;

/** A part of the page that the server renders. Only the response to the latest request is shown. */
export class LiveRegion {
  #asked = 0;

  constructor(region) {
    this.region = region;
  }

  /** Resolves to null if a newer request replaced this one, else to {problem}, which is undefined if all went well. */
  async update(fetchMarkup) {
    const question = ++this.#asked;
    this.region.setAttribute("aria-busy", "true");
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    if (question !== this.#asked) return null;
    const { markup, problem } = await fetchMarkup().then((markup) => ({ markup }), (problem) => ({ problem }));
    if (question !== this.#asked) return null;
    this.region.removeAttribute("aria-busy");
    if (problem) this.region.replaceChildren(element("p", { className: "notice error" }, problem.message));
    else this.region.innerHTML = markup;
    return { problem };
  }

  clear() {
    this.#asked++;
    this.region.removeAttribute("aria-busy");
    this.region.replaceChildren();
  }
}
