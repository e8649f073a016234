from games.models.adjustments import Adjustment
from games.models.changes import Change
from games.models.clubs import Club, Role
from games.models.disputes import Dispute, DisputeEvent, DisputePhoto
from games.models.games import Game, GameEvent, GameKey, Seat
from games.models.meets import Meet
from games.models.people import Demotion, Invitation, Membership, PasswordReset, Token, User
from games.models.players import Erasure, Player, PlayerName
from games.models.requests import RateCount, StoredAnswer
from games.models.revisions import Draft, GameEdit, Revision, Verdict
from games.models.seasons import Season
from games.models.shares import ShareLink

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
    "Token",
    "User",
    "Verdict",
]
