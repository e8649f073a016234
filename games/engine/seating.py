"""The seats at a table, in order of play."""

from typing import Any

from msgspec import Struct

from games.engine.texts import Message, seat_name

TABLE_SIZES = (2, 3, 4)  # D1


class Seating(Struct, frozen=True):
    """Seats are 0 to `size - 1`. A seat's *wind* is its side of the table, from 0 for East to 3 for North."""

    size: int = 4

    @property
    def seats(self) -> range:
        return range(self.size)

    @property
    def tiles_dealt(self) -> int:
        return 13 * self.size + 1  # W5

    def after(self, seat: int, steps: int = 1) -> int:
        return (seat + steps) % self.size

    def others(self, seat: int | None) -> list[int]:
        return [other for other in self.seats if other != seat]

    def zeros(self) -> list[int]:
        return [0] * self.size

    def wind(self, seat: int) -> int:
        """Two players sit opposite each other."""
        return 2 * seat if self.size == 2 else seat

    def names(self, language: str = "en") -> list[str]:
        return [seat_name(self.wind(seat), language) for seat in self.seats]

    def message(self, code: str, /, **params: Any) -> Message:
        """A message is stored without its table, so it keeps each seat that it names as a wind."""
        winds = {name: self.wind(params[name]) for name in ("seat", "other_seat") if name in params}
        return Message(code, **params | winds)


FOUR_SEATS = Seating()
