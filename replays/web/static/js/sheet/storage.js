const PREFIX = "zongyang:";

/** The rest of each stored name that starts with `start`. */
export function storedNames(start) {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(PREFIX + start)).map((name) => name.slice(PREFIX.length + start.length));
  } catch {
    return [];
  }
}

/** A JSON value that outlives a reload. Where the browser refuses to store it, it lasts as long as the page. */
export class Stored {
  #unstored;

  constructor(name, empty = null) {
    this.name = PREFIX + name;
    this.empty = empty;
  }

  /** Read afresh each time, because another tab may have written it. */
  get value() {
    if (this.#unstored !== undefined) return this.#unstored ?? this.empty;
    try {
      return JSON.parse(localStorage.getItem(this.name)) ?? this.empty;
    } catch {
      return this.empty;
    }
  }

  set value(value) {
    try {
      if (value === null) localStorage.removeItem(this.name);
      else localStorage.setItem(this.name, JSON.stringify(value));
      this.#unstored = undefined;
    } catch {
      this.#unstored = value;
    }
  }

  get isLasting() {
    return this.#unstored === undefined;
  }
}
