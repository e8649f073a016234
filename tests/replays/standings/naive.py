"""Standings summed straight from the records, sharing no code with the product's."""

from collections import Counter, defaultdict

import pytest

from games import engine
from tests.replays.standings.naive_rating import ratings

STRENGTH = {"totals": 0, "reported": 1, "showdown": 2, "observed": 3, "moves": 4, "wall": 5}


def person(player):
    while player.merged_into:
        player = player.merged_into
    return player.public_id


class Archive:
    def __init__(self, club):
        self.people = {player.pk: person(player) for player in club.players.all()}
        self.min_evidence = type(club).objects.get(pk=club.pk).min_evidence
        self.seasons = list(club.seasons.all())
        self.adjustments = [
            each
            for each in club.adjustments.filter(cancelled_at=None)
            if each.game is None or each.game.state != "void" or each.detached
        ]
        self.games = [(game, game.revisions.order_by("number").last()) for game in club.games.all()]


class Sums:
    def __init__(self, archive, scope):
        self.scope = scope
        self.left_out = Counter()
        self.seats = defaultdict(list)
        self.tables = []
        self.adjustments = defaultdict(list)
        for adjustment in filter(self.covers, archive.adjustments):
            self.adjustments[archive.people[adjustment.player_id]].append((adjustment.day, adjustment.points))
        for game, revision in archive.games:
            if self.covers(game):
                self.count(archive, game, revision)

    def covers(self, dated):
        game = getattr(dated, "game", dated)
        if self.scope.meet and (game or dated).meet_id != self.scope.meet.pk:
            return False
        if game and self.scope.seats not in (None, len(game.totals)):
            return False
        first, last = self.scope.first or dated.day, self.scope.last or dated.day
        return dated.variant == self.scope.variant and first <= dated.day <= last

    def count(self, archive, game, revision):
        if game.state != "finished" or not game.ranked:
            self.left_out["unranked_games" if game.state == "finished" else f"{game.state}_games"] += 1
            return
        in_season = [each.min_evidence for each in archive.seasons if each.starts_on <= game.day <= each.ends_on]
        least, record = (in_season or [archive.min_evidence])[0], revision.record
        if record.hands and all(hand.abandoned for hand in record.hands):
            self.left_out["abandoned_games"] += 1
            return
        hands, figures, played, lost = [], [], False, False
        unpaid_before = self.left_out["illegal_hands"] + self.left_out["incomplete_hands"]
        if record.totals and least == "totals":
            figures, played = [record.totals], True
        for written, hand in zip(record.hands, engine.verify(record).hands, strict=True):
            if written.abandoned:
                continue
            if STRENGTH[hand.evidence] < STRENGTH[least]:
                self.left_out["low_evidence_hands"] += 1
                lost = lost or hand.winner is not None or any(hand.deltas)
                continue
            played = True
            figures.append(hand.deltas)
            if hand.status in ("illegal", "incomplete"):
                self.left_out[f"{hand.status}_hands"] += 1
            elif hand.evidence != "reported" or written.winner is not None:
                hands.append(hand)
        if not played or (lost and not [hand for hand in hands if hand.winner is not None]):
            self.left_out["low_evidence_games"] += 1
            return
        people = [archive.people[pk] for pk in revision.player_ids]
        totals = {who: sum(row[seat] for row in figures) for seat, who in enumerate(people)}
        unpaid = self.left_out["illegal_hands"] + self.left_out["incomplete_hands"] - unpaid_before
        self.tables.append((totals, 16 if record.totals else len(figures) - unpaid))
        for seat, who in enumerate(people):
            self.seats[who].append((game.day, seat, hands, totals))

    def rows(self):
        rows = {who: self.row(who) for who in {*self.seats, *self.adjustments}}
        nets = {who: row["net_points"] for who, row in rows.items() if row["qualified"] and row["games"]}
        rated = {} if self.scope.meet else ratings(self.tables)
        for who, row in rows.items():
            row["rating"], row["rating_uncertainty"] = rated.get(who, (None, None))
            row["rank"] = 1 + sum(net > row["net_points"] for net in nets.values()) if who in nets else None
        return rows

    def row(self, who):
        games, hands = self.seats.get(who, []), self.hands(who)
        wins = [hand for seat, hand in hands if hand.winner == seat]
        scores = [hand.points for hand in wins if hand.points is not None]
        table = sum(totals[who] for *_, totals in games)
        adjusted = sum(points for _, points in self.adjustments.get(who, []))
        return {
            "qualified": len(games) >= self.scope.min_games,
            "net_points": table + adjusted,
            "table_points": table,
            "adjustment_points": adjusted,
            "points_per_hand": sum(t[who] for *_, some, t in games if some) / len(hands) if hands else None,
            "games": len(games),
            "hands": len(hands),
            "wins": len(wins),
            "win_rate": close_to(mean([self.worth_of_win(hand) * (hand.winner == seat) for seat, hand in hands])),
            "mean_winning_points": mean(scores),
            "best_hand": max(scores, default=None),
            "longest_streak": max((hand.streak for seat, hand in hands if hand.dealer == seat), default=0),
            "mean_place": close_to(mean(self.scaled_places(who))),
        }

    def worth_of_win(self, hand):
        every = [(len(each.deltas), each.winner == seat) for who in self.seats for seat, each in self.hands(who)]
        if hand.winner is None or len(dict(every)) == 1:
            return 1
        prior = [mean([size * won for size, won in every])] * 100
        four, own = (mean([n * won for size, won in every if size == n] + prior) / n for n in (4, len(hand.deltas)))
        return four / own

    def scaled_places(self, who):
        if len({len(totals) for totals, _ in self.tables}) == 1:
            return self.places(who)
        sizes = [len(totals) for *_, totals in self.seats.get(who, [])]
        return [1 + 3 * (place - 1) / (size - 1) for place, size in zip(self.places(who), sizes, strict=True)]

    def hands(self, who):
        return [(seat, hand) for _, seat, hands, _ in self.seats.get(who, []) for hand in hands]

    def places(self, who):
        return [
            mean([place for place, total in enumerate(sorted(totals.values())[::-1], 1) if total == totals[who]])
            for *_, totals in self.seats.get(who, [])
        ]

    def as_dealer(self, who):
        dealt = [(hand.winner == seat, hand.deltas[seat]) for seat, hand in self.hands(who) if hand.dealer == seat]
        return len(dealt), sum(won for won, _ in dealt), sum(points for _, points in dealt)

    def items(self, who):
        made = defaultdict(list)
        for seat, hand in self.hands(who):
            for item in hand.items if hand.winner == seat else []:
                made[item.id].append(item.points)
        return {item: (len(points), sum(points)) for item, points in made.items()}

    def head_to_head(self, who):
        met = defaultdict(list)
        for *_, totals in self.seats.get(who, []):
            for other in totals.keys() - {who}:
                met[other].append((1, totals[who] > totals[other], totals[who] == totals[other], totals[other]))
        return {other: tuple(map(sum, zip(*games, strict=True))) for other, games in met.items()}

    def points_over_time(self, who):
        gains = [(day, totals[who]) for day, *_, totals in self.seats.get(who, [])] + self.adjustments.get(who, [])
        return [(end, sum(points for day, points in gains if day <= end)) for end in sorted(dict(gains))]


def close_to(value):
    return value and pytest.approx(value)


def mean(values):
    return sum(values) / len(values) if values else None
