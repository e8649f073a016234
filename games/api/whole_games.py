"""Many games in one answer, each with its record and verdict."""

from itertools import accumulate

from games.api.framework import ClubView, Page, endpoint
from games.api.games import GameOut, present_game
from games.archive.contents import contents_of, seated_players
from games.archive.search import GameQuery, page_of_games
from games.common.transactions import snapshot_transaction

# Keeps an answer to a few megabytes, whatever the page size.
PAGE_HANDS = 1000


class WholeGameList(ClubView):
    costly = True

    @endpoint("listWholeGames", public=True)
    def get(self, query: GameQuery) -> Page[GameOut]:
        """Find a club's games, each with its current record and verdict.

        A page of long games ends early, so go on until `next` is null.
        """
        cursor, size = self.page_request()
        with snapshot_transaction():
            found = page_of_games(self.club, query, cursor, size)
            fitting = sum(hands <= PAGE_HANDS for hands in accumulate(game.hand_count for game in found.rows))
            if fitting < len(found.rows):
                found = page_of_games(self.club, query, cursor, max(fitting, 1))
            players, contents = seated_players(found.rows), contents_of(found.rows, self.actor)
        for game in found.rows:
            game.club = self.club
        games = [present_game(content, self.actor, players[content.game.pk]) for content in contents]
        return self.page(games, found.next, found.previous)
