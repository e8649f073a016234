// One hand of a record: winning tiles, points only, or exhausted. Its root fires "entry" on every change.
import { text } from "../texts.js";
import { TileEditor } from "./tiles.js";

const BLANK = { kind: "tiles", winner: "", shown: {}, typed: "", points: "", deltas: ["", "", "", ""], kongs: [], kept: {} };
const isWhole = (figure) => /^-?\d+$/.test(figure);

class HandEntry {
  constructor(root) {
    this.root = root;
    this.editor = new TileEditor(root.querySelector("[data-editor]"));
    this.points = root.querySelector("[data-points]");
    this.deltas = this.#all("[data-delta]");
    this.output = root.querySelector("[data-hand]");
    for (const type of ["edit", "input"]) root.addEventListener(type, () => this.#changed());
    root.querySelector("[data-add-kong]")?.addEventListener("click", () => {
      this.#addKong({ seat: 0 });
      this.#changed();
    });
    this.load(this.output.value ? JSON.parse(this.output.value) : {});
    root.disabled = false;
  }

  /** Everything that has been entered, finished or not, as plain data. */
  get state() {
    return {
      kind: this.root.querySelector("[data-kind]:checked").value,
      winner: this.root.querySelector("[data-winner]:checked")?.value ?? "",
      shown: this.editor.value,
      typed: this.editor.typed.value,
      points: this.points.value,
      deltas: this.deltas.map((field) => field.value),
      kongs: this.#all(".kong").map((row) => {
        const [seat, payer] = [...row.querySelectorAll("select")].map((field) => field.value);
        return { seat: Number(seat), ...(payer && { from: Number(payer) }) };
      }),
      kept: this.kept,
    };
  }

  set state(given) {
    const state = { ...BLANK, ...given };
    for (const radio of this.#all("[data-kind]")) radio.checked = radio.value === state.kind;
    for (const radio of this.#all("[data-winner]")) radio.checked = radio.value === state.winner;
    this.editor.value = state.shown;
    this.editor.typed.value = state.typed;
    this.points.value = state.points;
    this.deltas.forEach((field, seat) => (field.value = state.deltas[seat]));
    this.root.querySelector("[data-payments]").open = state.deltas.some(Boolean);
    for (const row of this.#all(".kong")) row.remove();
    for (const kong of state.kongs) this.#addKong(kong);
    this.kept = state.kept;
    this.#changed();
  }

  /** Starts from a record's hand. What these controls do not edit is kept as it was. */
  load({ showdown, exhausted, winner, claim, kong_payments: kongs = [], dealer, metadata }) {
    this.state = {
      kind: exhausted ? "exhausted" : winner === undefined ? "tiles" : "points",
      winner: String(showdown?.seat ?? winner ?? ""),
      shown: showdown ?? {},
      points: String(claim?.points ?? ""),
      deltas: claim?.deltas?.map(String) ?? BLANK.deltas,
      kongs,
      kept: { dealer, metadata, items: claim?.items },
    };
  }

  get isBlank() {
    const { kind, winner, shown, typed, points, deltas, kongs } = this.state;
    const entered = [kind === "exhausted", winner, typed, points, ...deltas, kongs.length, shown.tiles.length];
    return !entered.some(Boolean) && Object.keys(shown).length === 1;
  }

  get missing() {
    const { kind, winner, points, deltas } = this.state;
    if (deltas.some(Boolean) && !deltas.every(isWhole)) return "deltas";
    if (kind === "exhausted") return null;
    if (!winner) return "winner";
    if (this.points.validity.badInput || (points && !(isWhole(points) && points >= 0))) return "whole-points";
    if (kind === "points") return points || deltas[0] ? null : "points";
    return this.editor.missing;
  }

  /** The hand as a record holds it, or null while something is missing. */
  get hand() {
    if (this.missing) return null;
    const { kind, winner, shown, points, deltas, kongs, kept } = this.state;
    const won = kind !== "exhausted";
    const claim = {
      ...(won && points && { points: Number(points) }),
      ...(deltas[0] && { deltas: deltas.map(Number) }),
      ...(won && kept.items && { items: kept.items }),
    };
    const seat = Number(winner);
    return {
      ...{ tiles: { showdown: { ...shown, seat } }, points: { winner: seat }, exhausted: { exhausted: true } }[kind],
      ...(kind !== "points" && kongs.length > 0 && { kong_payments: kongs }),
      ...(Object.keys(claim).length > 0 && { claim }),
      dealer: kept.dealer,
      metadata: kept.metadata,
    };
  }

  #all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  #addKong({ seat, from = "" }) {
    const row = this.root.querySelector("[data-kong]").content.firstElementChild.cloneNode(true);
    const [maker, payer] = row.querySelectorAll("select");
    [maker.value, payer.value] = [seat, from];
    row.querySelector("button").addEventListener("click", () => {
      row.remove();
      this.#changed();
    });
    this.root.querySelector("[data-kongs]").append(row);
  }

  #changed() {
    const { hand, missing, state } = this;
    for (const part of this.#all("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(state.kind);
    // A hidden field that is out of range would stop its form without a word.
    this.points.disabled = state.kind === "exhausted";
    Object.assign(this.root.querySelector("[data-missing]"), { hidden: !missing, textContent: missing && text(`missing-${missing}`) });
    this.output.value = hand ? JSON.stringify(hand) : "";
    this.root.dispatchEvent(new Event("entry", { bubbles: true }));
  }
}

export const entries = [...document.querySelectorAll("[data-entry]")].map((root) => new HandEntry(root));
