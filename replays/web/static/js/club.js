// What the club pages add to plain forms and links. They all work without it.
import "./players.js";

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

// On the window, so that it runs after the confirmation in basics.js.
addEventListener("submit", submitOnce);
addEventListener("pageshow", () => [...document.forms].forEach((form) => markBusy(form, false)));
addEventListener("hashchange", openLinkedFold);
openLinkedFold();
document.querySelector('[aria-invalid="true"]')?.focus();
