// Draws one of the engine's frames on the table.
import { element } from "../dom.js";

const ROOMY_RACK = 14;

export class Board {
  constructor(root) {
    this.root = root;
    const tiles = root.querySelector("template").content.querySelectorAll(".tile");
    this.faces = new Map([...tiles].map((tile) => [tile.dataset.tile, tile]));
  }

  /** Highlights the seat `acting`. An `illegal` move that followed the frame is drawn on top of it. */
  draw(frame, { illegal = null, acting = (illegal ?? frame.move)?.seat } = {}) {
    this.root.querySelector("[data-left]").textContent = frame.tiles_left;
    frame.seats.forEach((state, seat) => {
      const side = this.root.querySelector(`.seat[data-seat="${seat}"]`);
      side.classList.toggle("acting", seat === acting);
      side.classList.toggle("offending", seat === illegal?.seat);
      side.querySelector(".concealed").replaceChildren(...this.#concealed(state));

      const groups = [...state.melds.map(({ tile, size }) => Array(size).fill(tile)), state.set_aside].filter((tiles) => tiles.length);
      side.querySelector(".melds").replaceChildren(...groups.map((tiles) => element("span", { className: "meld" }, ...this.#tiles(tiles))));
      side.querySelector(".rack").classList.toggle("crowded", groups.length > 0 && groups.flat().length + state.tile_count >= ROOMY_RACK);

      const river = side.querySelector(".river");
      river.replaceChildren(...this.#tiles(state.discards));
      if (!illegal && frame.move?.seat === seat && frame.move.type === "discard") river.lastElementChild.classList.add("latest");
    });
    if (illegal?.tile) this.#drawIllegal(illegal);
  }

  #drawIllegal({ type, seat, tile }) {
    const [face] = this.#tiles([tile]);
    face.classList.add("illegal");
    this.root.querySelector(`.seat[data-seat="${seat}"] ${type === "discard" ? ".river" : ".melds"}`).append(face);
  }

  #concealed({ tiles, tile_count: count, drawn }) {
    if (!tiles) return this.#tiles(Array(count).fill(null));
    const index = tiles.indexOf(drawn);
    if (index < 0) return this.#tiles(tiles);
    const faces = this.#tiles([...tiles.slice(0, index), ...tiles.slice(index + 1), drawn]);
    faces[faces.length - 1].classList.add("drawn", "latest");
    return faces;
  }

  #tiles(names) {
    // A tile that is hidden from this viewer (null), or that nobody saw ("?"), lies face down.
    return names.map((name) => (this.faces.get(name) ?? this.faces.get("back")).cloneNode(true));
  }
}
