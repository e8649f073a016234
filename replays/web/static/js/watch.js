// Keeps the page of an open game current. The server answers with nothing while the game is unchanged.
import { fragment } from "./http.js";

const PAUSE_MS = 2000;

const region = document.querySelector("[data-watch]");
const notice = document.querySelector("[data-watch-problem]");

async function update() {
  try {
    const markup = await fragment(`${region.dataset.watch}?version=${region.firstElementChild.dataset.version}`);
    const page = new DOMParser().parseFromString(markup, "text/html");
    const table = page.querySelector("[data-version]");
    // A game that is over has its own page, and anything but a table is the sign-in page.
    if (markup && (!table || table.dataset.state !== "open")) return location.reload();
    if (table) region.replaceChildren(table);
    notice.hidden = true;
  } catch (problem) {
    // The club has turned private, or the member has been removed. The last table must not stay as if it were live.
    if (problem.status === 404) return location.reload();
    notice.textContent = problem.message;
    notice.hidden = false;
  }
  schedule();
}

function schedule() {
  setTimeout(() => (document.hidden ? schedule() : update()), PAUSE_MS);
}

schedule();
