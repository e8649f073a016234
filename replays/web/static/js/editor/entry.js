// One hand of a record: points only, winning tiles, exhausted, abandoned, or a payment. Its root fires "entry" on every change.
import { text } from "../texts.js";
import { KongList } from "./kongs.js";
import { TileEditor } from "./tiles.js";

const MAX_KEYPAD_DIGITS = 5;
// `winner` is the chosen seat, which for a payment is the payer. An empty `payee` means each of the others.
const BLANK = { winner: "", payee: "", shown: {}, typed: "", points: "", deltas: [], dealer: "", streak: "", declared: [], kept: {} };
const NO_WINNER = ["exhausted", "abandoned"];
const isWhole = (figure) => /^-?\d+$/.test(figure);
const isCount = (figure) => /^\d+$/.test(figure);
const figureIn = (field) => field.value.normalize("NFKC").trim();

class HandEntry {
  // After loading a hand, the first key replaces its points instead of extending them.
  #replacePoints = false;
  // The side stakes that a blank hand starts with.
  #carried = [];

  constructor(root) {
    this.root = root;
    this.editor = new TileEditor(this.#one("[data-editor]"));
    this.kongs = this.#one("[data-kongs]") && new KongList(this.#one("[data-kongs]"), () => this.#changed());
    this.points = this.#one("[data-points]");
    this.dealer = this.#one("[data-dealer]");
    this.streak = this.#one("[data-streak]");
    this.deltas = this.#all("[data-delta]");
    this.stakes = this.#all("[data-stake]");
    this.output = this.#one("[data-hand]");

    for (const type of ["edit", "input"]) root.addEventListener(type, () => this.#changed());
    root.addEventListener("clear", () => this.reset(this.state.kind));
    this.dealer.addEventListener("input", () => (this.streak.value = this.dealer.value && (this.streak.value || "0")));
    for (const key of this.#all("[data-key]")) key.addEventListener("click", () => this.#press(key.dataset.key));
    for (const kind of this.#all("[data-kind]")) kind.addEventListener("click", () => this.showMore(false));
    this.#one("[data-more]")?.addEventListener("click", () => this.showMore(root.dataset.open !== "more"));
    this.load(this.output.value ? JSON.parse(this.output.value) : {});
    root.disabled = false;
  }

  /** Everything that has been entered, finished or not, as plain data. */
  get state() {
    return {
      ...Object.fromEntries(["kind", "winner", "payee"].map((name) => [name, this.#one(`[data-${name}]:checked`)?.value ?? ""])),
      shown: this.editor.value,
      typed: this.editor.typed.value,
      points: figureIn(this.points),
      deltas: this.deltas.map((field) => field.value),
      stakes: this.stakes.map(figureIn),
      declared: this.#all("[data-declared]:checked").map((box) => box.value),
      dealer: this.dealer.value,
      streak: figureIn(this.streak),
      ...this.kongs?.state,
      kept: this.kept,
    };
  }

  set state(given) {
    const state = { ...BLANK, kind: this.root.dataset.firstKind, stakes: this.#carried, ...given };
    for (const name of ["kind", "winner", "payee"]) {
      for (const radio of this.#all(`[data-${name}]`)) radio.checked = radio.value === state[name];
    }
    this.editor.value = state.shown;
    this.editor.typed.value = state.typed;
    for (const name of ["points", "dealer", "streak"]) this[name].value = state[name];
    this.deltas.forEach((field, seat) => (field.value = state.deltas[seat] ?? ""));
    this.stakes.forEach((field, seat) => (field.value = Number(state.stakes[seat]) || ""));
    for (const box of this.#all("[data-declared]")) box.checked = state.declared.includes(box.value);
    if (this.kongs) this.kongs.state = state;
    this.kept = state.kept;
    this.#replacePoints = false;
    this.showMore(state.deltas.some(Boolean) && state.kind !== "tiles" && !state.points);
    this.#changed();
  }

  reset(kind = this.root.dataset.firstKind) {
    this.state = { kind };
  }

  /** Sets the side stakes of later blank hands. Those that are shown follow, unless `onlyLater` or they were changed. */
  carry(stakes, onlyLater = false) {
    const follows = !onlyLater && !this.#hasOwnStakes;
    this.#carried = stakes ?? [];
    if (follows && this.#hasOwnStakes) this.state = { ...this.state, stakes: this.#carried };
  }

  get #hasOwnStakes() {
    return this.stakes.some((field, seat) => Number(figureIn(field)) !== (this.#carried[seat] ?? 0));
  }

  /** Starts from a record's hand. What these controls do not edit is kept as it was. */
  load({ showdown, exhausted, abandoned, winner, claim, kong_payments: payments = [], side_stakes: stakes = [], declared = [], dealer, streak, metadata }) {
    const kind = abandoned ? "abandoned" : exhausted ? "exhausted" : showdown ? "tiles" : winner !== undefined ? "points" : claim?.deltas && "payment";
    this.state = {
      ...(kind && { kind }),
      ...((kind || stakes.length > 0) && { stakes }),
      declared,
      winner: String(showdown?.seat ?? winner ?? ""),
      shown: showdown ?? {},
      points: String(claim?.points ?? ""),
      deltas: claim?.deltas?.map(String) ?? BLANK.deltas,
      dealer: String(dealer ?? ""),
      streak: String(streak ?? ""),
      ...this.kongs?.stateFor(payments, showdown?.seat, showdown?.melds),
      kept: { metadata, items: claim?.items },
      ...(kind === "payment" && paymentIn(claim.deltas)),
    };
    this.#replacePoints = true;
  }

  /** On the score sheet, the less used fields take the place of the keypad or the palette. */
  showMore(isOpen) {
    this.root.dataset.open = isOpen ? "more" : "main";
    this.#one("[data-more]")?.setAttribute("aria-expanded", isOpen);
  }

  get isBlank() {
    const { kind, winner, shown, typed, points, deltas, declared, dealer, kongs = [] } = this.state;
    const entered = [NO_WINNER.includes(kind), winner, typed, points, ...deltas, ...declared, this.#hasOwnStakes, dealer, kongs.length, shown.tiles.length];
    return !entered.some(Boolean) && Object.keys(shown).length === 1;
  }

  /** A sentence that asks for what is missing, or "" once the hand is complete. */
  get advice() {
    return this.#missing ? text(`missing-${this.#missing}`) : "";
  }

  get #missing() {
    const { kind, winner, payee, points, deltas, stakes, dealer, streak } = this.state;
    if (kind === "abandoned") return null;
    if (kind !== "payment" && !stakes.filter(Boolean).every(isCount)) return "stakes";
    const hasDeltas = deltas.some(Boolean);
    if (hasDeltas && !deltas.every(isWhole)) return "deltas";
    if (streak && !(dealer && isCount(streak))) return "deal";
    if (kind === "exhausted") return null;
    if (kind === "payment" && hasDeltas) return points ? "one-payment" : null;
    if (!winner) return kind === "payment" ? "payer" : "winner";
    if (points && !isCount(points)) return "whole-points";
    if (kind === "payment") return payee === winner ? "payee" : Number(points) ? null : "amount";
    if (kind === "points" && !points && !hasDeltas) return "points";
    if (kind === "points" && !points && this.kongs?.payments.length) return "points-for-kongs";
    return (kind === "tiles" && this.editor.missing) || (this.kongs?.lacksDiscarder ? "discarder" : null);
  }

  /** The hand as a record holds it, or null while something is missing. */
  get hand() {
    if (this.#missing) return null;
    const { kind, winner, payee, shown, points, deltas, stakes, declared, dealer, streak, kept } = this.state;
    if (kind === "abandoned") return { abandoned: true, metadata: kept.metadata };
    const seat = Number(winner);
    const won = kind === "tiles" || kind === "points";
    const claim = {
      ...(won && points && { points: Number(points) }),
      ...(kind === "payment" && { deltas: paymentDeltas(deltas, winner, payee, Number(points)) }),
      ...(deltas[0] && { deltas: deltas.map(Number) }),
      ...(won && kept.items && { items: kept.items }),
    };
    const kongs = kind === "payment" ? [] : (this.kongs?.payments ?? []);
    return {
      ...{ tiles: { showdown: { ...shown, seat } }, points: { winner: seat }, exhausted: { exhausted: true } }[kind],
      ...(kongs.length > 0 && { kong_payments: kongs }),
      ...(kind === "tiles" && declared.length > 0 && { declared }),
      ...(kind !== "payment" && stakes.some(Number) && { side_stakes: stakes.map(Number) }),
      ...(Object.keys(claim).length > 0 && { claim }),
      ...(dealer && { dealer: Number(dealer) }),
      ...(streak && { streak: Number(streak) }),
      metadata: kept.metadata,
    };
  }

  #one(selector) {
    return this.root.querySelector(selector);
  }

  #all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  #press(key) {
    if (key === "clear") return this.reset(this.state.kind);
    const digits = this.points.value;
    if (key === "back") this.points.value = digits.slice(0, -1);
    else if (this.#replacePoints || digits === "0") this.points.value = key;
    else if (digits.length < MAX_KEYPAD_DIGITS) this.points.value += key;
    this.#replacePoints = false;
    this.#changed();
  }

  #changed() {
    const { kind, winner, shown, points, deltas, stakes, dealer } = this.state;
    this.kongs?.follow(winner && kind !== "exhausted" ? Number(winner) : null, shown.melds);
    this.root.dataset.entry = kind;
    for (const part of this.#all("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(kind);
    for (const radio of this.#all("[data-winner]")) radio.disabled = NO_WINNER.includes(kind);
    this.#all("[data-stake-mark]").forEach((mark, seat) => (mark.textContent = Number(stakes[seat]) || ""));
    // The phone's own keyboard would cover the keypad and the Save button.
    this.points.inputMode = kind === "tiles" ? "numeric" : "none";
    this.#one("[data-more]")?.classList.toggle("in-use", [dealer, ...deltas, kind === "abandoned", kind === "tiles" && points].some(Boolean));
    const { hand, advice } = this;
    Object.assign(this.#one("[data-missing]") ?? {}, { hidden: !advice, textContent: advice });
    this.output.value = hand ? JSON.stringify(hand) : "";
    this.root.dispatchEvent(new Event("entry", { bubbles: true }));
  }
}

function paymentDeltas(seats, payer, payee, amount) {
  const deltas = [...seats.keys()].map((seat) => (String(seat) !== payer && ["", String(seat)].includes(payee) ? amount : 0));
  deltas[payer] = -deltas.reduce((sum, delta) => sum + delta);
  return deltas;
}

/** The controls that give these deltas, if any do. */
function paymentIn(deltas) {
  const amount = Math.max(...deltas);
  const winner = String(deltas.findIndex((delta) => delta < 0));
  const payee = ["", String(deltas.indexOf(amount))].find((each) => String(paymentDeltas(deltas, winner, each, amount)) === String(deltas));
  return amount > 0 && payee !== undefined && { winner, payee, points: String(amount), deltas: BLANK.deltas };
}

export const entries = [...document.querySelectorAll("[data-entry]")].map((root) => new HandEntry(root));
