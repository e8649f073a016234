from games import engine
from games.management.hand_options import HandCommand


class Command(HandCommand):
    help = "Score hands, item by item. Exits 0 if all win, 1 if not, 2 if any is unreadable."

    def answer(self, data: bytes) -> bool:
        score = engine.score(engine.read_score_request(data, self.limits))
        self.show(score, lambda report: report.score(score))
        return score.valid
