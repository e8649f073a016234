from games import engine
from games.management.hand_options import HandCommand


class Command(HandCommand):
    help = "List what hands wait for. Exits 0, or 1 if any hand is impossible, or 2 if any is unreadable."
    has_seating = False

    def answer(self, data: bytes) -> bool:
        hints = engine.hints(engine.read_hints_request(data, self.limits))
        self.show(hints, lambda report: report.hints(hints))
        return hints.valid
