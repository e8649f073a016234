from games.models.clubs import Club, Role
from games.models.people import Invitation, Membership, Token, User
from games.models.requests import RateCount, StoredAnswer
from games.models.seasons import Season

__all__ = [
    "Club",
    "Invitation",
    "Membership",
    "RateCount",
    "Role",
    "Season",
    "StoredAnswer",
    "Token",
    "User",
]
