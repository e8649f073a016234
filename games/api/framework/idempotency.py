"""`Idempotency-Key`: a retried POST gets its first answer again and writes nothing."""

import hashlib
from collections.abc import Callable
from datetime import timedelta

import msgspec
from django.conf import settings
from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.encoding import force_bytes
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from games.api.framework.endpoints import Endpoint
from games.api.framework.rendering import StructRenderer
from games.common.problems import BadRequest, Unprocessable
from games.common.rows import insert_rows
from games.models import StoredAnswer, Token
from games.models.blobs import pack, unpack

MAX_KEY_LENGTH = 255
KEPT_HEADERS = ("ETag", "Location")
PRUNE_EVERY = 100


def key_of(request: Request) -> str:
    key: str = request.META.get("HTTP_IDEMPOTENCY_KEY", "").strip()
    if len(key) > MAX_KEY_LENGTH:
        detail = _("An Idempotency-Key has at most %(limit)d characters.") % {"limit": MAX_KEY_LENGTH}
        raise BadRequest("invalid_idempotency_key", detail)
    return key


def answer_once(
    request: Request, body: bytes | str, endpoint: Endpoint, write: Callable[[], HttpResponseBase]
) -> HttpResponseBase:
    """The key commits with the write or not at all, so a refused request leaves it free for another try.

    Retries are rare, so none is looked for until the write has failed, or has been rolled back for its key being taken.
    """
    caller = f"token:{request.auth.pk}" if isinstance(request.auth, Token) else f"user:{request.user.pk}"
    key = hashlib.sha256(f"{caller}\n{key_of(request)}".encode()).hexdigest()
    # Keyed, because a body may hold a password.
    asked = salted_hmac("idempotency", f"{request.get_full_path()}\n".encode() + force_bytes(body), algorithm="sha256")
    stored = StoredAnswer(key=key, fingerprint=asked.hexdigest(), path=request.path)
    try:
        with transaction.atomic():
            answer = _keep(stored, write(), endpoint)
    except Exception:
        if first := StoredAnswer.objects.filter(key=key).first():
            return _replay(first, stored.fingerprint)
        raise
    prune_answers(stored)
    return answer


def prune_answers(newest: StoredAnswer) -> None:
    """Delete the expired answers, once in PRUNE_EVERY calls."""
    if newest.pk % PRUNE_EVERY == 0:
        StoredAnswer.objects.filter(created_at__lt=timezone.now() - timedelta(days=settings.IDEMPOTENCY_DAYS)).delete()


def _keep(stored: StoredAnswer, answer: HttpResponseBase, endpoint: Endpoint) -> HttpResponse:
    if not isinstance(answer, Response) or answer.status_code >= 400:
        raise TypeError(f"{endpoint.operation_id} writes, so it must give a Struct or a Response, or raise a Problem.")
    body = kept = StructRenderer().render(answer.data)
    if endpoint.secrets:
        kept = msgspec.json.encode(msgspec.json.decode(body) | dict.fromkeys(endpoint.secrets))
    # An endpoint that answers 200 for what already exists says the same to a retry.
    stored.status = 200 if answer.status_code == 201 and 200 in endpoint.returns else answer.status_code
    stored.headers = {name: answer[name] for name in KEPT_HEADERS if name in answer}
    stored.compressed_body = pack(kept, briefly=True)
    # A concurrent request with the same key waits here on the unique index until this transaction ends.
    insert_rows([stored])
    return HttpResponse(body, StructRenderer.media_type, answer.status_code, headers=stored.headers)


def _replay(stored: StoredAnswer, fingerprint: str) -> HttpResponse:
    if stored.fingerprint != fingerprint:
        detail = _("This Idempotency-Key was used for a different request. Give each new request a new key.")
        raise Unprocessable("idempotency_key_reused", detail)
    headers = stored.headers | {"Idempotent-Replayed": "true"}
    return HttpResponse(unpack(stored.compressed_body), StructRenderer.media_type, stored.status, headers=headers)
