// On any page of a club: links to each other score sheet that has unsent hands on this device.
import { element } from "../dom.js";
import { text } from "../texts.js";
import { Stored, storedNames } from "./storage.js";

const reminder = document.getElementById("unsent-hands");

function draw() {
  const games = storedNames("outbox:").filter((game) => game !== document.getElementById("sheet")?.dataset.game);
  const links = games.map((game) => {
    const href = reminder.dataset.sheetUrl.replace("GAME", encodeURIComponent(game));
    return element("a", { href, className: "notice warning" }, text("unsent-hands", { count: new Stored(`outbox:${game}`, []).value.length }));
  });
  reminder.replaceChildren(...links);
  reminder.hidden = !links.length;
}

// "pageshow" also fires on going back to a page that the browser kept, and "storage" when another tab sends the hands.
for (const type of ["pageshow", "storage"]) window.addEventListener(type, draw);
draw();
