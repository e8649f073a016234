"""`Idempotency-Key`: a retried POST gets its first answer again and writes nothing."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

import msgspec
from django.conf import settings
from django.db import IntegrityError, transaction
from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.encoding import force_bytes
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.framework.endpoints import Endpoint
from games.api.framework.rendering import StructRenderer
from games.common.inserts import insert_rows
from games.common.problems import BadRequest, Unprocessable
from games.common.rows import update_row
from games.models import StoredAnswer, Token
from games.models.blobs import pack, unpack

MAX_KEY_LENGTH = 255
KEPT_HEADERS = ("ETag", "Location")
PRUNE_EVERY = 100


@dataclass(frozen=True)
class Attempt:
    key: str
    fingerprint: str
    path: str

    @classmethod
    def of(cls, request: Request, key: str, body: bytes | str) -> Self:
        caller = f"token:{request.auth.pk}" if isinstance(request.auth, Token) else f"user:{request.user.pk}"
        asked = f"{request.get_full_path()}\n".encode() + force_bytes(body)
        # Keyed, because a body may hold a password.
        fingerprint = salted_hmac("idempotency", asked, algorithm="sha256").hexdigest()
        return cls(hashlib.sha256(f"{caller}\n{key}".encode()).hexdigest(), fingerprint, request.path)


def key_of(request: Request) -> str:
    key: str = request.META.get("HTTP_IDEMPOTENCY_KEY", "").strip()
    if len(key) > MAX_KEY_LENGTH:
        detail = _("An Idempotency-Key has at most %(limit)d characters.") % {"limit": MAX_KEY_LENGTH}
        raise BadRequest("invalid_idempotency_key", detail)
    return key


def answer_once(attempt: Attempt, endpoint: Endpoint, write: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """The key commits with the write or not at all, so a refused request leaves it free for another try."""
    with transaction.atomic():
        if stored := _claim(attempt):
            answer = write()
            if answer.status_code >= 400:
                transaction.set_rollback(True)
                return answer
            answer = _keep(stored, answer, endpoint)
    if stored is None:
        return _replay(StoredAnswer.objects.get(key=attempt.key), attempt)
    prune_answers(stored)
    return answer


def _claim(attempt: Attempt) -> StoredAnswer | None:
    """None if the key is taken, and the transaction can then only be rolled back."""
    stored = StoredAnswer(key=attempt.key, fingerprint=attempt.fingerprint, path=attempt.path)
    try:
        # A concurrent request with the same key waits here on the unique index until this transaction ends.
        insert_rows([stored])
    except IntegrityError:
        transaction.set_rollback(True)
        return None
    return stored


def prune_answers(newest: StoredAnswer) -> None:
    """Delete the expired answers, once in PRUNE_EVERY calls."""
    if newest.pk % PRUNE_EVERY == 0:
        StoredAnswer.objects.filter(created_at__lt=timezone.now() - timedelta(days=settings.IDEMPOTENCY_DAYS)).delete()


def _keep(stored: StoredAnswer, answer: HttpResponseBase, endpoint: Endpoint) -> HttpResponse:
    if not isinstance(answer, Response):
        raise TypeError(f"{endpoint.operation_id} writes, so it must answer with a Struct or a Response.")
    body = kept = StructRenderer().render(answer.data)
    if endpoint.secrets:
        kept = msgspec.json.encode(msgspec.json.decode(body) | dict.fromkeys(endpoint.secrets))
    # An endpoint that answers 200 for what already exists says the same to a retry.
    status = 200 if answer.status_code == 201 and 200 in endpoint.returns else answer.status_code
    headers = {name: answer[name] for name in KEPT_HEADERS if name in answer}
    update_row(stored, {"status": status, "headers": headers, "compressed_body": pack(kept, briefly=True)})
    return HttpResponse(body, StructRenderer.media_type, answer.status_code, headers=headers)


def _replay(stored: StoredAnswer, attempt: Attempt) -> HttpResponse:
    if stored.fingerprint != attempt.fingerprint:
        detail = _("This Idempotency-Key was used for a different request. Give each new request a new key.")
        raise Unprocessable("idempotency_key_reused", detail)
    headers = stored.headers | {"Idempotent-Replayed": "true"}
    return HttpResponse(unpack(stored.compressed_body), StructRenderer.media_type, stored.status, headers=headers)
