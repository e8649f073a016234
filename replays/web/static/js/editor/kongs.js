// A hand's kong payments: one list box for each, and a blank one that adds another.
// A kong among the winner's melds is listed automatically. The server says who pays each type of meld.
import { text } from "../texts.js";

const asChoice = ({ seat, from = "" }) => `${seat}:${from}`;

function asPayment(choice) {
  const [seat, from] = choice.split(":");
  return { seat: Number(seat), ...(from && { from: Number(from) }) };
}

export class KongList {
  #stated = [];
  // The discarder of each claimed kong among the melds, by its tile.
  #discarders = {};
  #seat = null;
  #melds = [];

  constructor(root, onChange) {
    Object.assign(this, { root, onChange });
    this.template = root.querySelector("template");
    this.payers = JSON.parse(root.dataset.payers);
  }

  get state() {
    return { kongs: this.#stated, discarders: this.#discarders };
  }

  set state({ kongs = [], discarders = {} }) {
    this.#stated = [...kongs];
    this.#discarders = { ...discarders };
  }

  /** The state for a record's payments, in which those that `melds` account for are tied to them. */
  stateFor(payments, seat, melds = []) {
    const [kongs, discarders] = [[...payments], {}];
    for (const { type, tile } of melds.filter(({ type }) => this.payers[type])) {
      const index = kongs.findIndex((kong) => kong.seat === seat && "from" in kong === (this.payers[type] === "discarder"));
      if (index >= 0) discarders[tile] = kongs.splice(index, 1)[0].from;
    }
    return { kongs, discarders };
  }

  /** Redraws the list for the winner's `seat` (null if there is none) and melds. */
  follow(seat, melds = []) {
    this.#seat = seat;
    this.#melds = seat === null ? [] : melds.filter(({ type }) => this.payers[type]);
    const stated = [...this.#stated, null].map((payment, index) => this.#statedBox(payment, index));
    this.root.replaceChildren(...this.#melds.map((meld) => this.#meldBox(meld)), ...stated);
    this.root.classList.toggle("crowded", this.root.children.length > 4);
  }

  get payments() {
    return [...this.#melds.map((meld) => this.#paymentFor(meld)).filter(Boolean), ...this.#stated];
  }

  get lacksDiscarder() {
    return !this.#melds.every((meld) => this.#paymentFor(meld));
  }

  #paymentFor({ type, tile }) {
    const [seat, from = seat] = [this.#seat, this.#discarders[tile]];
    if (this.payers[type] === "all") return { seat };
    return from === seat ? null : { seat, from };
  }

  #statedBox(payment, index) {
    return this.#box(payment, text(payment ? "remove-kong" : "add-kong"), (chosen) => this.#stated.splice(index, 1, ...(chosen ? [chosen] : [])));
  }

  #meldBox(meld) {
    const payment = this.#paymentFor(meld);
    const box = this.#box(payment, text("ask-discarder"), (chosen) => (this.#discarders[meld.tile] = chosen?.from));
    box.setAttribute("aria-invalid", !payment);
    box.disabled = this.payers[meld.type] === "all";
    if (!box.disabled) box.setAttribute("aria-label", text("ask-discarder"));
    for (const option of [...box.options].filter(({ value, selected }) => value && !selected)) {
      const { seat, from } = asPayment(option.value);
      if (seat !== this.#seat || from === undefined) option.remove();
    }
    return box;
  }

  #box(payment, blankLabel, choose) {
    const box = this.template.content.firstElementChild.cloneNode(true);
    box.options[0].textContent = blankLabel;
    box.value = payment ? asChoice(payment) : "";
    // The page redraws on "input", which would replace the box before its "change".
    box.addEventListener("input", (event) => event.stopPropagation());
    box.addEventListener("change", () => {
      choose(box.value ? asPayment(box.value) : null);
      this.onChange();
    });
    return box;
  }
}
