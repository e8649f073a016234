// One player's tiles and circumstances. It counts tiles and judges nothing.
// Its root fires "edit" on every change, and "clear" when the user asks to start again.
import { setField } from "../dom.js";
import { api } from "../http.js";
import { text } from "../texts.js";
import { Palette } from "./palette.js";
import { Tray } from "./tray.js";

const BLANK = { indicator: null, wild: null, tiles: [], melds: [], winning_tile: null, bonus_tiles: 0, chain: 0, wild_run: 0, heavenly: false, horses: [] };
const MELD_SIZE = 3;
// The two ways to say which tile is wild.
const WILD_FIELDS = ["indicator", "wild"];

export class TileEditor {
  // Whether the last tap set a bonus tile aside.
  #justSetAside = false;
  // One of WILD_FIELDS. A table keeps to its way, so this outlasts the hand.
  #wildField = "indicator";

  constructor(root) {
    this.root = root;
    this.size = Number(root.dataset.size);
    this.typed = root.querySelector("[data-typed]");
    this.fields = Object.fromEntries([...root.querySelectorAll("[data-field]")].map((field) => [field.dataset.field, field]));
    this.palette = new Palette(root.querySelector("[data-palette]"), (tile) => this.#pick(tile));
    this.tray = new Tray(root, this.palette, (list, index) => this.#remove(list, index));

    root.querySelector(".targets").addEventListener("change", () => this.#draw());
    root.querySelector("[data-spell]").addEventListener("click", () => this.#spell());
    root.querySelector("[data-clear]").addEventListener("click", () => {
      this.value = {};
      root.dispatchEvent(new Event("clear", { bubbles: true }));
      this.#changed();
    });
    this.tray.part("offer").addEventListener("click", () => (WILD_FIELDS.includes(this.#offer) ? this.#switchWildField() : this.#moveBonusTile()));
    for (const field of Object.values(this.fields)) field.addEventListener("change", () => this.#read(field));
    this.typed.addEventListener("change", () => this.#spell());
    this.typed.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      this.#spell();
    });
    this.value = {};
  }

  /** The fields of a score request, without those that are empty. */
  get value() {
    const stated = Object.entries(this.hand).filter(([, value]) => (Array.isArray(value) ? value.length : value));
    return { ...Object.fromEntries(stated), tiles: this.palette.sorted(this.hand.tiles) };
  }

  set value(shown) {
    const fields = Object.entries(BLANK).map(([field, blank]) => [field, shown[field] ?? blank]);
    this.hand = JSON.parse(JSON.stringify(Object.fromEntries(fields)));
    this.#wildField = WILD_FIELDS.find((field) => this.hand[field]) ?? this.#wildField;
    this.typed.value = "";
    this.#justSetAside = false;
    this.#complain("");
    this.#aim();
    this.#draw();
  }

  /** What has yet to be entered before the hand can be scored, or null. */
  get missing() {
    if (this.typed.value.trim()) return "typed";
    if (this.#lacksIndicator) return this.#wildField;
    if (this.count < this.size) return "tiles";
    return this.fields.winning_tile && !this.hand.winning_tile && !this.hand.heavenly ? "winning-tile" : null;
  }

  get count() {
    return this.hand.tiles.length + MELD_SIZE * this.hand.melds.length;
  }

  get #lacksIndicator() {
    return !this.hand.indicator && !this.hand.wild && Boolean(this.#target("indicator"));
  }

  get #aimedAt() {
    return this.root.querySelector(".targets :checked").value;
  }

  #target(name) {
    return this.root.querySelector(`.targets [value="${name}"]`);
  }

  /** Points the palette at what is wanted next. */
  #aim() {
    const next = (this.#lacksIndicator && this.#target(this.#wildField)) || (this.count >= this.size && this.#target("horses"));
    (next || this.#target("tiles")).checked = true;
  }

  #hasRoom() {
    const taken = { indicator: -Infinity, wild: -Infinity, horses: -Infinity, tiles: 1 }[this.#aimedAt] ?? MELD_SIZE;
    return this.count + taken <= this.size;
  }

  #pick(tile) {
    const target = this.#aimedAt;
    const isBonus = target === "tiles" && tile === this.palette.bonus;
    if (isBonus) this.hand.bonus_tiles++;
    else if (!this.#hasRoom()) return;
    else if (target === this.#wildField) Object.assign(this.hand, { indicator: null, wild: null, [target]: tile });
    else if (target === "horses") this.hand.horses.push(tile);
    else if (target === "tiles") this.hand.tiles.push(tile);
    else this.hand.melds.push({ type: target, tile });
    if (!isBonus && target !== this.#wildField) this.#markWinningTile();
    if (target !== "horses" && (target !== "tiles" || this.count >= this.size)) this.#aim();
    this.#changed(isBonus);
  }

  /** The last tile of a full hand is the winning one, unless there is one already: replacing another must not move it. */
  #markWinningTile() {
    const { hand } = this;
    if (this.fields.winning_tile && !hand.winning_tile && this.count >= this.size) hand.winning_tile = hand.tiles[hand.tiles.length - 1];
  }

  /** A bonus tile is nearly always set aside, so a tap does that and the hand is offered as the alternative. */
  get #offer() {
    if (this.#aimedAt === this.#wildField) return this.#wildField;
    if (this.#justSetAside) return this.count < this.size ? "hold" : null;
    return this.hand.tiles.includes(this.palette.bonus) ? "set-aside" : null;
  }

  #switchWildField() {
    this.#wildField = WILD_FIELDS.find((field) => field !== this.#wildField);
    Object.assign(this.hand, { indicator: null, wild: null });
    this.#aim();
    this.#changed();
  }

  #moveBonusTile() {
    const { hand, palette } = this;
    if (this.#offer === "hold") {
      hand.bonus_tiles--;
      hand.tiles.push(palette.bonus);
      this.#markWinningTile();
      this.#changed();
    } else {
      hand.bonus_tiles++;
      this.#remove("tiles", hand.tiles.indexOf(palette.bonus));
    }
  }

  #remove(list, index) {
    const { hand } = this;
    if (list === "bonus") hand.bonus_tiles--;
    else hand[list === "winning" ? "tiles" : list].splice(index, 1);
    if (list === "winning" || !hand.tiles.includes(hand.winning_tile)) hand.winning_tile = null;
    this.#target(list === "horses" ? "horses" : "tiles").checked = true;
    this.#changed();
    // The button that had the focus is gone.
    this.root.querySelector(".targets :checked").focus({ preventScroll: true });
  }

  #read(field) {
    const name = field.dataset.field;
    this.hand[name] = name === "heavenly" ? field.checked : name === "winning_tile" ? field.value || null : Number(field.value);
    this.#changed();
  }

  async #spell() {
    const spelling = this.typed.value;
    if (!spelling.trim()) return;
    const url = `${this.root.dataset.spellUrl}&${new URLSearchParams({ text: spelling })}`;
    const { tiles, fault = "" } = await api("GET", url).catch((problem) => ({ fault: problem.message }));
    if (spelling !== this.typed.value) return;
    this.#complain(fault);
    if (fault) return;
    this.typed.value = "";
    Object.assign(this.hand, { tiles, winning_tile: null });
    this.#markWinningTile();
    this.#aim();
    this.#changed();
  }

  #complain(fault) {
    Object.assign(this.tray.part("fault"), { textContent: fault, hidden: !fault });
    this.typed.setAttribute("aria-invalid", Boolean(fault));
  }

  #changed(justSetAside = false) {
    this.#justSetAside = justSetAside;
    this.#draw();
    this.root.dispatchEvent(new Event("edit", { bubbles: true }));
  }

  #draw() {
    const { hand, palette, tray, fields } = this;
    palette.showIndicator(hand.indicator, hand.wild);
    tray.draw(hand);
    for (const field of WILD_FIELDS) this.#target(field)?.parentElement.toggleAttribute("hidden", field !== this.#wildField);
    for (const part of this.root.querySelectorAll("[data-turned]")) part.hidden = this.#wildField === "wild";
    tray.part("count").textContent = text("tile-count", { count: this.count, size: this.size });
    const offer = this.#offer;
    const aim = ["tiles", "horses"].includes(this.#aimedAt) ? this.#aimedAt : "meld";
    tray.part("advice").textContent = text(`advice-${offer ?? (this.#hasRoom() ? aim : "full")}`, { tile: palette.names.get(palette.bonus) });
    Object.assign(tray.part("offer"), { hidden: !offer, textContent: offer && text(`offer-${offer}`) });

    const held = [...new Set(palette.sorted(hand.tiles))].map((tile) => new Option(palette.names.get(tile), tile));
    fields.winning_tile?.replaceChildren(new Option(text("not-chosen"), ""), ...held);
    for (const [name, field] of Object.entries(fields)) {
      if (name === "heavenly") field.checked = hand.heavenly;
      else setField(field, hand[name] ?? "");
    }
  }
}
