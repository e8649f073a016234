// A button for each tile. The server marks each with the wild and the bonus tile that it gives as the indicator.
import { text } from "../texts.js";

export class Palette {
  constructor(root, onPick) {
    this.root = root;
    this.keys = new Map([...root.querySelectorAll("[data-pick]")].map((key) => [key.dataset.pick, key]));
    this.names = new Map([...this.keys].map(([tile, key]) => [tile, key.firstElementChild.getAttribute("aria-label")]));
    for (const [tile, key] of this.keys) key.addEventListener("click", () => onPick(tile));
    this.showIndicator(null);
  }

  /** Sets `wild` and `bonus`, and marks the wild. A hand may have a named `wild` in place of an indicator. */
  showIndicator(indicator, wild = null) {
    const roles = (this.keys.get(indicator) ?? [...this.keys.values()].find((key) => key.dataset.wild === wild))?.dataset ?? {};
    this.wild = this.root.dataset.fixedWild || roles.wild;
    this.bonus = roles.bonus;
    for (const [tile, { firstElementChild: face }] of this.keys) {
      const name = this.names.get(tile);
      face.classList.toggle("wild", tile === this.wild);
      face.setAttribute("aria-label", tile === this.wild ? text("wild-tile", { tile: name }) : name);
    }
  }

  sorted(tiles) {
    const order = [...this.keys.keys()];
    return [...tiles].sort((one, other) => order.indexOf(one) - order.indexOf(other));
  }

  /** A drawing of the tile, or of a face-down one. */
  face(tile) {
    return (this.keys.get(tile) ?? this.root.querySelector("[data-back]").content).firstElementChild.cloneNode(true);
  }
}
