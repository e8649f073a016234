// Small behaviours that any page enables with a data attribute.
import { text } from "./texts.js";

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

// On a phone, the current tab may start out of sight.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  const tabs = tab.parentElement;
  tabs.scrollLeft = tab.offsetLeft - tabs.offsetLeft - (tabs.clientWidth - tab.clientWidth) / 2;
}
