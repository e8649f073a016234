// Small behaviours that any page enables with a data attribute.
import { fragment } from "./http.js";
import { text } from "./texts.js";

const FIRST_PAUSE_MS = 700;
const LONGEST_PAUSE_MS = 5000;

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  const button = target.closest("[data-copy]");
  if (button) copy(button, button.dataset.copy || location.href);
});

// navigator.clipboard does not exist over plain HTTP, which is how phones reach a club's own machine.
function copy(button, value) {
  const field = Object.assign(document.createElement("textarea"), { value, readOnly: true, className: "visually-hidden" });
  button.after(field);
  field.select();
  field.setSelectionRange(0, value.length); // On iOS, select() alone selects nothing.
  const copied = document.execCommand("copy");
  field.remove();
  button.focus();
  if (!copied) {
    prompt(text("copy-by-hand"), value);
    return;
  }
  button.dataset.label ??= button.textContent;
  button.textContent = text("copied");
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
}

/** Polls and redraws the [data-live] element until the server drops that attribute, then reloads. */
async function follow(live) {
  const offline = document.querySelector("[data-live-offline]");
  // Masked tokens differ in every answer.
  const markupOf = (region) => region.innerHTML.replace(/csrfmiddlewaretoken" value="\w+/g, "");
  let drawn = markupOf(live);
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.15, LONGEST_PAUSE_MS)) {
    await new Promise((resume) => setTimeout(resume, pause));
    if (document.hidden) continue;
    try {
      const fresh = new DOMParser().parseFromString(await fragment(location.href), "text/html").querySelector("[data-live]");
      if (!fresh) return location.reload();
      if (markupOf(fresh) !== drawn) {
        drawn = markupOf(fresh);
        live.replaceChildren(...fresh.childNodes);
      }
      offline.hidden = true;
    } catch ({ status }) {
      if (status >= 400 && status < 500) return location.reload();
      offline.hidden = false;
    }
  }
}

const live = document.querySelector("[data-live]");
if (live) follow(live);

// On a phone, the current tab may start out of sight.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  const tabs = tab.parentElement;
  tabs.scrollLeft = tab.offsetLeft - tabs.offsetLeft - (tabs.clientWidth - tab.clientWidth) / 2;
}
