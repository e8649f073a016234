// Draws the hand that is being entered. Tapping anything in it removes it.
import { element } from "../dom.js";
import { text } from "../texts.js";

// A link can state any number of bonus tiles. The engine refuses too many, and the tray stays small.
const MAX_BONUS_TILES_DRAWN = 8;

export class Tray {
  constructor(root, palette, onRemove) {
    Object.assign(this, { root, palette, onRemove });
  }

  part(name) {
    return this.root.querySelector(`[data-show="${name}"]`);
  }

  draw({ indicator, tiles, melds, horses, bonus_tiles: bonusCount, winning_tile: winningTile }) {
    const { palette } = this;
    this.part("indicator")?.replaceChildren(palette.face(indicator));
    this.part("wild").replaceChildren(palette.face(palette.wild));

    const rest = palette.sorted(tiles);
    const winning = tiles.includes(winningTile) ? rest.splice(rest.indexOf(winningTile), 1) : [];
    this.part("tiles").replaceChildren(
      ...melds.map(({ type, tile }, index) => this.#button("melds", index, tile, this.#targetName(type))),
      ...rest.map((tile) => this.#button("tiles", tiles.indexOf(tile), tile)),
      ...winning.map((tile) => this.#button("winning", tiles.indexOf(tile), tile, text("winning-mark"))),
    );
    const aside = Array(Math.min(bonusCount, MAX_BONUS_TILES_DRAWN)).fill(palette.bonus);
    this.part("extras").replaceChildren(
      ...aside.map((tile, index) => this.#button("bonus", index, tile, index ? "" : text("set-aside"))),
      ...horses.map((tile, index) => this.#button("horses", index, tile, index ? "" : this.#targetName("horses"))),
    );
  }

  #targetName(target) {
    return this.root.querySelector(`.targets [value="${target}"] + span`).textContent;
  }

  #button(list, index, tile, caption = "") {
    const button = element("button", { type: "button", className: `in-${list}`, onclick: () => this.onRemove(list, index) });
    if (caption) button.append(element("span", { className: "caption" }, caption));
    button.append(this.palette.face(tile));
    button.setAttribute("aria-label", text("remove", { what: `${caption} ${this.palette.names.get(tile) ?? ""}`.trim() }));
    return button;
  }
}
