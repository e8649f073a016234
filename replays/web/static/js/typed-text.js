// What was typed on a page comes back after a visit to another, such as the recorder.
const page = `zongyang:typed:${location.pathname}:${new URLSearchParams(location.search).get("hand")}`;
const fields = [...document.querySelectorAll("textarea[name][id]")];
let sent = null;

for (const field of fields) field.value ||= sessionStorage.getItem(`${page}:${field.id}`) ?? "";
addEventListener("pageshow", () => (sent = null));
addEventListener("submit", ({ target }) => (sent = target));
addEventListener("pagehide", () => {
  for (const field of fields) sessionStorage.setItem(`${page}:${field.id}`, field.form === sent ? "" : field.value);
});
