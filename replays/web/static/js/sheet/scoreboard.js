// The top of the sheet: which hand this is, who deals, and each seat's total.
import { text } from "../texts.js";

export class Scoreboard {
  constructor(root, names) {
    Object.assign(this, { root, names });
    // From the engine: for each dealer and each way that a hand ends, the next dealer and what happens to the streak.
    this.nextDeals = JSON.parse(root.dataset.nextDeals);
    this.seats = [...root.querySelectorAll(".totals input + span")];
  }

  /** `waiting` are the hands that the server has not seen. `editing` is an earlier hand that is being changed, or null. */
  draw(standing, waiting, editing) {
    const { dealer, streak } = waiting.reduce((deal, hand) => this.#after(deal, hand), standing.deal);
    const isNext = standing.isOpen && !editing;
    const number = editing ? editing.index + 1 : standing.handCount + waiting.length + 1;
    this.root.classList.toggle("editing", Boolean(editing));
    this.#show("heading", text(`heading-${editing?.action ?? (standing.isOpen ? "next" : "ended")}`, { number }));
    this.#show("dealer", isNext && text("deals", { name: this.names[dealer] }));
    this.#show("streak", isNext && streak > 0 && text("streak", { streak }));
    this.#show("waiting", !editing && waiting.length > 0 && text("waiting-count", { count: waiting.length }));
    this.root.querySelector('[data-bar="hands"]').hidden = Boolean(editing) || waiting.length > 0;
    this.root.querySelector('[data-action="cancel-edit"]').hidden = !editing;
    standing.totals.forEach((total, seat) => {
      this.seats[seat].querySelector("strong").replaceChildren(total);
      this.seats[seat].querySelector("small").dataset.role = isNext && seat === dealer ? text("dealer") : "";
      this.seats[seat].classList.toggle("behind", waiting.length > 0);
    });
  }

  /** Shows what the hand being entered would pay, as elements from the server, or nothing. */
  showPayments(payments = []) {
    this.seats.forEach((seat, index) => seat.querySelector("small").replaceChildren(...payments.slice(index, index + 1)));
  }

  #after(due, { showdown, exhausted, winner = showdown?.seat, dealer = due.dealer, streak = dealer === due.dealer ? due.streak : 0 }) {
    const next = this.nextDeals[dealer][winner ?? (exhausted ? "exhausted" : "payment")];
    return { dealer: next.dealer, streak: (next.keeps_streak ? streak : 0) + next.adds };
  }

  #show(name, sentence) {
    Object.assign(this.root.querySelector(`[data-bar="${name}"]`), { hidden: !sentence, textContent: sentence || "" });
  }
}
