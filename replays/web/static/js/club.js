// What the club pages add to plain forms and links. They all work without it.
import { fragment } from "./http.js";

const FIRST_PAUSE_MS = 700;
const LONGEST_PAUSE_MS = 5000;

/** Polls and redraws the [data-live] element until the server drops that attribute, then reloads. */
async function follow(live) {
  const offline = document.querySelector("[data-live-offline]");
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.15, LONGEST_PAUSE_MS)) {
    await new Promise((resume) => setTimeout(resume, pause));
    if (document.hidden) continue;
    try {
      const page = new DOMParser().parseFromString(await fragment(location.href), "text/html");
      const fresh = page.querySelector("[data-live]");
      if (!fresh) return location.reload();
      if (fresh.innerHTML !== live.innerHTML) live.replaceChildren(...fresh.childNodes);
      offline.hidden = true;
    } catch ({ status }) {
      if (status >= 400 && status < 500) return location.reload();
      offline.hidden = false;
    }
  }
}

/** The server acts once on a form, but a second tap would discard the first answer, and a new link with it. */
function submitOnce(event) {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.getAttribute("aria-busy") === "true") event.preventDefault();
  markBusy(form, true);
}

function markBusy(form, isBusy) {
  form.setAttribute("aria-busy", isBusy);
  for (const note of form.querySelectorAll("[data-while-sending]")) note.hidden = !isBusy;
}

function openLinkedFold() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

const live = document.querySelector("[data-live]");
if (live) follow(live);
// On the window, so that it runs after the confirmation in basics.js.
addEventListener("submit", submitOnce);
addEventListener("pageshow", () => [...document.forms].forEach((form) => markBusy(form, false)));
addEventListener("hashchange", openLinkedFold);
openLinkedFold();
document.querySelector('[aria-invalid="true"]')?.focus();
