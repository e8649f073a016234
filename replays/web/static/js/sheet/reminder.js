// On every page: sends the hands that wait on this device, and links to the score sheets of those that are left.
import { element } from "../dom.js";
import { text } from "../texts.js";
import { Outbox } from "./outbox.js";
import { storedNames } from "./storage.js";

const RETRY_MS = 8000;
const reminder = document.getElementById("unsent-hands");
const outboxes = {};
const outboxOf = (game) => (outboxes[game] ??= new Outbox(game, { onChange: draw }));

/** A score sheet looks after its own game. */
const games = () => storedNames("outbox:").filter((game) => game !== document.getElementById("sheet")?.dataset.game);

function draw() {
  const links = games().map((game) => {
    const href = reminder.dataset.sheetUrl.replace("GAME", encodeURIComponent(game));
    return element("a", { href, className: "notice warning" }, text("unsent-hands", { count: outboxOf(game).items.length }));
  });
  reminder.replaceChildren(...links);
  reminder.hidden = !links.length;
}

function send() {
  draw();
  if (!document.hidden) for (const game of games()) outboxOf(game).flush();
}

// "pageshow" also fires on going back to a page that the browser kept, and "storage" when another tab sends the hands.
for (const type of ["pageshow", "online"]) window.addEventListener(type, send);
document.addEventListener("visibilitychange", send);
window.addEventListener("storage", draw);
setInterval(() => games().length && send(), RETRY_MS);
