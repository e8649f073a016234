// An import's preview. Changing a role previews the file again, in place.
const report = () => document.getElementById("report");
const scrollers = () => report().querySelectorAll("[data-scroll]");

document.addEventListener("change", async ({ target }) => {
  if (!target.closest(".role")) return;
  const { form, name } = target;
  const body = new FormData(form);
  // A suggested answer is not given until its own button is pressed.
  for (const field of form.querySelectorAll("[data-suggested]")) if (field.value === field.defaultValue) body.delete(field.name);
  report().setAttribute("aria-busy", "true");
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (!response?.ok) return form.submit();
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("report");
  // A large file is previewed by a worker, and that page follows it.
  if (!fresh || fresh.querySelector("[data-live]")) return location.assign(response.url);
  const lefts = new Map(Array.from(scrollers(), (each) => [each.dataset.scroll, each.scrollLeft]));
  const top = target.getBoundingClientRect().top;
  report().replaceWith(fresh);
  history.replaceState(null, "", response.url);
  for (const each of scrollers()) each.scrollLeft = lefts.get(each.dataset.scroll) ?? 0;
  const [same] = document.getElementsByName(name);
  if (same) scrollBy(0, same.getBoundingClientRect().top - top);
});
