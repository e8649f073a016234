// Draws the hand that is being entered. Tiles are copied from the palette, which also says what is wild.
import { element } from "../dom.js";
import { text } from "../texts.js";

export class Tray {
  constructor(root, onRemove) {
    this.root = root;
    this.onRemove = onRemove;
    this.keys = new Map([...root.querySelectorAll("[data-pick]")].map((key) => [key.dataset.pick, key]));
    this.names = new Map([...this.keys].map(([tile, key]) => [tile, key.firstElementChild.getAttribute("aria-label")]));
  }

  part(name) {
    return this.root.querySelector(`[data-show="${name}"]`);
  }

  sorted(tiles) {
    const order = [...this.keys.keys()];
    return [...tiles].sort((one, other) => order.indexOf(one) - order.indexOf(other));
  }

  /** `winningTile` is set apart from the rest, if given. */
  draw({ indicator, tiles, melds, horses }, winningTile) {
    const wild = this.root.dataset.fixedWild || this.keys.get(indicator)?.dataset.wild;
    for (const [tile, { firstElementChild: face }] of this.keys) {
      const name = this.names.get(tile);
      face.classList.toggle("wild", tile === wild);
      face.setAttribute("aria-label", tile === wild ? text("wild-tile", { tile: name }) : name);
    }
    this.part("indicator")?.replaceChildren(this.#face(indicator));
    this.part("wild").replaceChildren(this.#face(wild));

    const rest = this.sorted(tiles);
    if (winningTile) rest.splice(rest.indexOf(winningTile), 1);
    const held = rest.map((tile) => this.#button("tiles", tiles.indexOf(tile), [tile]));
    if (winningTile) {
      const button = this.#button("tiles", tiles.lastIndexOf(winningTile), [winningTile]);
      held.push(element("span", { className: "winning" }, button, text("winning-mark")));
    }
    this.part("tiles").replaceChildren(...held);
    this.part("extras").replaceChildren(
      ...melds.map(({ type, tile }, index) => this.#button("melds", index, Array(type === "pung" ? 3 : 4).fill(tile), type)),
      ...horses.map((tile, index) => this.#button("horses", index, [tile], index ? null : "horses")),
    );
  }

  #face(tile) {
    return (this.keys.get(tile) ?? this.root.querySelector("[data-back]").content).firstElementChild.cloneNode(true);
  }

  #button(list, index, tiles, target) {
    const caption = target ? this.root.querySelector(`.targets [value="${target}"] + span`).textContent : "";
    const button = element("button", { type: "button", onclick: () => this.onRemove(list, index) });
    if (caption) button.append(element("span", { className: "caption" }, caption));
    button.append(...tiles.map((tile) => this.#face(tile)));
    button.setAttribute("aria-label", text("remove", { what: `${caption} ${this.names.get(tiles[0])}`.trim() }));
    return button;
  }
}
