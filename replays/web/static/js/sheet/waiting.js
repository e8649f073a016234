// Lists the hands that have not reached the server, why, and what can be done about each.
import { element } from "../dom.js";
import { text } from "../texts.js";

export class WaitingList {
  #drawn = "";

  constructor(panel, names, palette) {
    Object.assign(this, { panel, names, palette });
  }

  draw({ items, waiting, obstacle }, standing) {
    // Redrawing an unchanged list would take a button from under a finger.
    const facts = JSON.stringify([items, obstacle?.message, standing.drawnEtag]);
    if (facts === this.#drawn) return;
    this.#drawn = facts;

    const { panel } = this;
    const refusal = items[0]?.refusal;
    const isLate = Boolean(refusal) && !items[0].arrived && !standing.isOpen;
    panel.hidden = !items.length;
    panel.classList.toggle("needs-answer", items.some((item) => item.refusal || item.question));
    panel.querySelector("ol").replaceChildren(...waiting.map((item) => this.#row(item, standing, isLate)));
    panel.querySelector("[data-reason]").textContent = isLate ? lateReason(refusal, standing) : reason(items[0], obstacle);
    panel.querySelector('[data-action="retry"]').hidden = !obstacle || Boolean(refusal);
    const late = panel.querySelector('[data-action="send-late"]');
    late.hidden = !isLate || standing.lateHands === "refused";
    late.textContent = text(standing.lateHands === "added" ? "add-late" : "refer-late");
  }

  #row({ key, hand, names = this.names, question, refusal, late, arrived }, standing, isLate) {
    const row = this.panel.querySelector("template").content.firstElementChild.cloneNode(true);
    row.dataset.key = key;
    const tiles = (hand.showdown?.tiles ?? []).map((tile) => this.palette.face(tile));
    // The palette marks the wild of the hand being entered, not of this one.
    for (const tile of tiles) tile.classList.remove("wild");
    row.prepend(element("p", { className: "summary" }, summary(hand, names)), element("p", { className: "tiles" }, ...tiles));
    Object.assign(row.querySelector(".notice"), { hidden: !question, textContent: question });
    // A batch that is on its way may already be stored, so it can no longer be changed.
    const offered = {
      approve: question,
      insist: refusal?.status === 412 && standing.isOpen && !arrived,
      "move-to-next": isLate && standing.nextGame && !late,
      "change-waiting": !late && !arrived,
      drop: !late && !arrived,
      dismiss: arrived,
    };
    for (const button of row.querySelectorAll("button")) button.hidden = !offered[button.dataset.action];
    return row;
  }
}

function summary({ exhausted, abandoned, showdown, winner = showdown?.seat, claim }, names) {
  const figures = claim?.deltas?.map((delta, seat) => `${names[seat]} ${delta}`).join(" / ");
  return [
    winner === undefined ? text(exhausted ? "summary-exhausted" : abandoned ? "summary-abandoned" : "summary-payment") : text("summary-win", { name: names[winner] }),
    claim?.points === undefined ? figures : text("summary-points", claim),
  ].filter(Boolean).join(" · ");
}

function lateReason(refusal, standing) {
  const sentences = [refusal.status !== 412 && refusal.detail, text(`late-${standing.lateHands}`), standing.nextGame && text("late-swapped")];
  return sentences.filter(Boolean).join(" ");
}

function reason({ refusal, question, dropped, arrived } = {}, obstacle) {
  if (arrived) return text("arrived", { number: arrived });
  if (dropped) return text("dropping");
  if (refusal) return refusal.status === 412 ? text("overtaken") : refusal.detail;
  if (question) return text("questioned");
  if (!obstacle) return text("sending");
  return obstacle.status === 0 || obstacle.status >= 500 ? text("kept") : `${obstacle.message} ${text("kept-refused")}`;
}
