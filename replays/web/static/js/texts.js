/** A translated sentence, from the page's <template data-text="name">, with each {blank} filled in. */
export function text(name, values = {}) {
  const sentence = document.querySelector(`template[data-text="${name}"]`).content.textContent;
  return sentence.replace(/\{(\w+)\}/g, (blank, key) => values[key] ?? blank);
}
