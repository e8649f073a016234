// A hand names its players by seat. This keeps it with the players when the seating has been corrected since.
const SEAT_FIELDS = ["winner", "payee", "dealer", "seat", "from"];

/** A hand, or the state of its controls, that was entered for the names `was`, as it reads for the names `now`. */
export function reseated(entered, was, now) {
  if (!was || JSON.stringify(was) === JSON.stringify(now)) return entered;
  const seats = newSeats(was, now);
  const moved = (seat) => (typeof seat === "number" ? seats[seat] : seat && String(seats[seat]));
  return JSON.parse(JSON.stringify(entered), (field, value) => {
    if (field === "deltas") return now.map((name, seat) => value[seats.indexOf(seat)]);
    if (field === "stakes" || field === "side_stakes") return now.map((name, seat) => value[seats.indexOf(seat)] ?? 0);
    if (field === "discarders") return Object.fromEntries(Object.entries(value).map(([tile, seat]) => [tile, moved(seat)]));
    return SEAT_FIELDS.includes(field) ? moved(value) : value;
  });
}

/** For each old seat, where its player sits now. A name that is gone gives way to a new one, in the same seat if it can. */
function newSeats(was, now) {
  const isNew = (seat) => !was.includes(now[seat]);
  const seats = was.map((name, seat) => (now.includes(name) ? now.indexOf(name) : isNew(seat) ? seat : null));
  const free = [...now.keys()].filter((seat) => !seats.includes(seat));
  return seats.map((seat) => seat ?? free.shift());
}
