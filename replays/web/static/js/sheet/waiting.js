// Shows the hands that have not reached the server, why, and what can be done about it.
import { element } from "../dom.js";
import { text } from "../texts.js";

export function drawWaiting(panel, outbox, entry) {
  const { items, obstacle } = outbox;
  const refusal = items[0]?.refusal;
  panel.hidden = !items.length;
  panel.querySelector("ol").replaceChildren(...items.map(({ hand }) => element("li", {}, summary(hand, entry))));
  panel.querySelector("[data-reason]").textContent = reason(refusal, obstacle);
  const offered = {
    retry: !refusal && obstacle,
    insist: refusal?.status === 412,
    // A changed hand joins the end of the queue, which would put it after later ones.
    edit: refusal && items.length === 1,
    drop: refusal,
  };
  for (const [action, shown] of Object.entries(offered)) panel.querySelector(`[data-${action}]`).hidden = !shown;
}

function reason(refusal, obstacle) {
  if (refusal) return refusal.status === 412 ? text("overtaken") : refusal.detail;
  if (!obstacle) return text("sending");
  return obstacle.status === 0 || obstacle.status >= 500 ? text("kept") : `${obstacle.message} ${text("kept-refused")}`;
}

function summary({ exhausted, showdown, winner = showdown?.seat, claim }, entry) {
  if (exhausted) return text("summary-exhausted");
  const name = entry.root.querySelector(`[data-winner][value="${winner}"] + span .name`).textContent;
  return [
    text("summary-win", { name }),
    claim?.points !== undefined && text("summary-points", claim),
    showdown?.tiles.map((tile) => entry.editor.tray.names.get(tile)).join(" "),
  ].filter(Boolean).join(" · ");
}
