// Seats the players and opens a game. Sending the same table again, after a lost answer, opens no second one.
import { api, newKey } from "../http.js";
import { suggest } from "../players.js";
import { text } from "../texts.js";
import { Stored } from "./storage.js";

const form = document.getElementById("start");
const controls = document.getElementById("controls");
const refusal = document.getElementById("refusal");
const seats = [...form.elements.player];
const others = [form.elements.variant, form.elements.dealer, form.elements.heading, form.elements.meet];
const regulars = document.getElementById("regulars");
const usual = [...regulars.children];
const refuse = (reason) => Object.assign(refusal, { hidden: false, textContent: reason });
const draft = new Stored(`start:${form.dataset.gamesUrl}`);
// The seat being typed in, whose text narrows the list.
let searching = null;

function changed() {
  const values = [...seats, ...others].map((field) => field.value);
  draft.value = { values, ids: seats.map((seat) => seat.dataset.id || null), key: newKey() };
  offer();
}

function offer() {
  seats.forEach((seat, index) => (seat.required = index === Number(form.elements.dealer.value)));
  const sought = searching?.value.trim().toLowerCase() ?? "";
  if (!sought && regulars.firstElementChild !== usual[0]) regulars.replaceChildren(...usual);
  for (const regular of regulars.children) {
    const seated = seats.some((seat) => seat.dataset.id === regular.dataset.player);
    regular.hidden = seated || (usual.includes(regular) && !regular.textContent.toLowerCase().includes(sought));
  }
}

form.addEventListener("input", ({ target }) => {
  searching = seats.includes(target) ? target : null;
  if (searching) {
    delete searching.dataset.id;
    suggest(regulars, form.dataset.playersUrl, searching.value.trim(), offer);
  }
  changed();
});

for (const seat of seats) {
  seat.addEventListener("focus", () => {
    searching = null;
    offer();
  });
}

regulars.addEventListener("click", ({ target }) => {
  const regular = target.closest("[data-player]");
  const seat = searching ?? seats.find((seat) => !seat.value.trim());
  if (!regular || !seat) return;
  seat.value = regular.textContent;
  seat.dataset.id = regular.dataset.player;
  searching = null;
  changed();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!draft.value) changed();
  const [variant, dealer, title, meet] = others.map((field) => field.value.trim());
  const taken = seats.filter((seat) => seat.value.trim());
  const body = {
    players: taken.map((seat) => seat.value.trim()),
    player_ids: taken.map((seat) => seat.dataset.id || null),
    rules: { variant },
    first_dealer: taken.indexOf(seats[dealer]),
    ...(title && { title }),
    ...(meet && { meet }),
  };
  if (taken.length < 2) return refuse(text("too-few"));
  controls.disabled = true;
  try {
    const game = await api("POST", form.dataset.gamesUrl, { body, headers: { "Idempotency-Key": draft.value.key } });
    draft.value = null;
    location.assign(form.dataset.sheetUrl.replace("GAME", game.id));
  } catch (problem) {
    refuse(problem.code === "ambiguous_player" ? text("ambiguous") : (problem.errors?.[0]?.message ?? problem.message));
    controls.disabled = false;
  }
});

// Coming back to a page that the browser kept, its list of open tables is out of date.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

if (draft.value) {
  const { values, ids } = draft.value;
  const { meet } = form.elements;
  const offered = meet.value;
  [...seats, ...others].forEach((field, index) => (field.value = values[index]));
  seats.forEach((seat, index) => (seat.dataset.id = ids[index] ?? ""));
  // The meet that the address names outranks the draft's, which may also have been deleted since.
  if (meet.selectedIndex < 0 || (meet.value !== offered && new URLSearchParams(location.search).has("meet"))) {
    meet.value = offered;
    changed();
  }
}
offer();
controls.disabled = false;
