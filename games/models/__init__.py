from games.models.adjustments import Adjustment
from games.models.changes import Change
from games.models.clubs import Club, Meet, Role, Season
from games.models.disputes import Dispute, DisputeEvent, DisputePhoto
from games.models.games import Game, GameEvent, GameKey, Seat, ShareLink
from games.models.people import Demotion, Invitation, Membership, PasswordReset, Token, User
from games.models.players import Erasure, Player, PlayerName
from games.models.requests import RateCount, StoredAnswer
from games.models.revisions import Draft, GameEdit, Revision, StoredVerdict

__all__ = [
    "Adjustment",
    "Change",
    "Club",
    "Demotion",
    "Dispute",
    "DisputeEvent",
    "DisputePhoto",
    "Draft",
    "Erasure",
    "Game",
    "GameEdit",
    "GameEvent",
    "GameKey",
    "Invitation",
    "Meet",
    "Membership",
    "PasswordReset",
    "Player",
    "PlayerName",
    "RateCount",
    "Revision",
    "Role",
    "Season",
    "Seat",
    "ShareLink",
    "StoredAnswer",
    "StoredVerdict",
    "Token",
    "User",
]
