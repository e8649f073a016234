"""All the work on a record that needs no database, so that it can be done before the club is locked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256

from django.utils import timezone

from games import engine
from games.models import Draft, Game, Player, Revision, Verdict
from games.models.blobs import pack
from games.services.identity import Identity, identify
from games.services.policy import Policy

# A player's public id for each seat, or None to go by the name in the record.
PlayerIds = Sequence[str | None]


@dataclass(frozen=True, slots=True)
class Judged:
    """A record with every rule written out, and its verdict, in the forms that are stored."""

    record: engine.Record
    canonical: bytes
    digest: str
    data: bytes
    verdict: engine.Verdict
    verdict_data: bytes

    def draft(self, game: Game, players: Sequence[Player], author: str) -> Draft:
        ids = [player.pk for player in players]
        return Draft(game=game, data=self.data, verdict_data=self.verdict_data, player_ids=ids, author=author)

    def revision(self, game: Game, players: Sequence[Player], author: str) -> tuple[Revision, Verdict]:
        """Unsaved rows for the game's `revision_number`."""
        revision = Revision(
            game=game,
            number=game.revision_number,
            data=self.data,
            digest=self.digest,
            player_ids=[player.pk for player in players],
            author=author,
        )
        return revision, Verdict(revision=revision, data=self.verdict_data, engine=self.verdict.engine, author=author)


def judge(record: engine.Record) -> Judged:
    canonical = engine.canonical_json(record)
    verdict = engine.verify(record)
    verdict_data = pack(engine.dump_verdict(verdict))
    return Judged(record, canonical, sha256(canonical).hexdigest(), pack(canonical), verdict, verdict_data)


@dataclass(frozen=True, slots=True)
class Prepared:
    """A submission that is ready to store."""

    sent: engine.Record
    player_ids: PlayerIds | None
    import_key: str
    policy: Policy
    arrived_at: datetime
    judged: Judged
    identity: Identity

    @property
    def record(self) -> engine.Record:
        return self.judged.record

    @property
    def verdict(self) -> engine.Verdict:
        return self.judged.verdict

    @property
    def digest(self) -> str:
        return self.judged.digest


def prepare(
    record: engine.Record, policy: Policy, *, player_ids: PlayerIds | None = None, import_key: str = ""
) -> Prepared:
    """`import_key` names the record's place in an imported file, which is all that some records can be known by."""
    arrived_at = timezone.now()
    judged = judge(policy.fill_rules(record, arrived_at))
    identity = identify(record, judged.record, import_key)
    return Prepared(record, player_ids, import_key, policy, arrived_at, judged, identity)
