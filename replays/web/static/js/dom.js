/** An element. Strings among its children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Sets a field's value. A <select> without that option gets it added. */
export function setField(field, value) {
  field.value = value;
  if (field.options && field.value !== String(value)) field.add(new Option(value, value, false, true));
}
