from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from games import engine
from games.api.framework import idempotency
from games.models import Invitation, StoredAnswer
from games.models.blobs import unpack
from tests.games.api.helpers import CLUB, bearing, refusal
from tests.races import race
from tests.records import record


def invite(client, key="key-1", path="invitations/", **body):
    return client.post(f"{CLUB}/{path}", {"role": "viewer", **body}, headers={"Idempotency-Key": key})


def test_a_retry_gets_the_first_answer_and_writes_nothing(owner):
    first, retry = invite(owner), invite(owner, path="invitations")
    assert first.status_code == retry.status_code == 201
    assert retry.json() == first.json() | {"secret": None, "url": None}
    assert "Idempotent-Replayed" not in first
    assert retry["Idempotent-Replayed"] == "true"
    assert Invitation.objects.count() == 1


@pytest.mark.parametrize(("path", "name"), [("meets/", "Another body"), ("players/", "A")])
def test_the_same_key_on_another_request_is_refused(owner, path, name):
    owner.post(f"{CLUB}/meets/", {"name": "A"}, headers={"Idempotency-Key": "key-1"})
    other = owner.post(f"{CLUB}/{path}", {"name": name}, headers={"Idempotency-Key": "key-1"})
    assert refusal(other) == (422, "idempotency_key_reused")


def test_each_caller_has_their_own_keys(owner, club, client_for):
    assert invite(owner).json()["id"] != invite(client_for(club, "owner")).json()["id"]


def test_a_refusal_leaves_the_key_free(owner):
    assert invite(owner, role="emperor").status_code == 400
    assert invite(owner).status_code == 201


def test_no_secret_is_kept(owner):
    secrets = [invite(owner).json()["secret"], invite(owner, "key-2", "tokens/", name="App").json()["token"]]
    kept = [unpack(answer.compressed_body).decode() for answer in StoredAnswer.objects.all()]
    assert len(kept) == 2
    assert not any(secret in body for secret in secrets for body in kept)


def test_a_write_whose_answer_cannot_be_kept_is_undone(owner):
    def fail_to_keep(execute, sql, *rest):
        if sql.startswith('INSERT INTO "games_storedanswer"'):
            raise OperationalError("disk full")
        return execute(sql, *rest)

    with connection.execute_wrapper(fail_to_keep):
        assert invite(owner).status_code == 503
    assert (Invitation.objects.count(), StoredAnswer.objects.count()) == (0, 0)


def test_a_keyed_game_is_verified_before_its_transaction_takes_any_lock(transactional_db, owner, monkeypatch):
    in_transaction, verify = [], engine.verify
    monkeypatch.setattr(
        engine, "verify", lambda game: in_transaction.append(connection.in_atomic_block) or verify(game)
    )
    assert owner.post(f"{CLUB}/games/", record(), headers={"Idempotency-Key": "key-1"}).status_code == 201
    assert in_transaction == [False]


def test_old_answers_are_cleared_away(owner, monkeypatch):
    monkeypatch.setattr(idempotency, "PRUNE_EVERY", 1)
    for key, days in (("old", 8), ("recent", 6)):
        StoredAnswer.objects.create(key=key, created_at=timezone.now() - timedelta(days=days))
    invite(owner)
    assert [answer.key for answer in StoredAnswer.objects.filter(status=0)] == ["recent"]


def test_a_long_key_is_refused(owner):
    assert refusal(invite(owner, "k" * 256)) == (400, "invalid_idempotency_key")


@pytest.mark.django_db(transaction=True)
def test_racing_twins_write_once(owner):
    answers = race(*[lambda: invite(bearing(owner.secret))] * 6)
    assert {(answer.status_code, answer.json()["id"]) for answer in answers} == {
        (201, Invitation.objects.get().public_id)
    }
