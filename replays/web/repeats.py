"""A form that is sent twice acts once.

Django masks the CSRF token afresh for every page that it draws. Two requests with the same masked token, address and
contents are therefore one form sent twice, by a reload or a second tap, and no template needs a field of its own.
"""

import hashlib
import json
import time
from collections.abc import Callable

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from games import engine
from games.api.framework.idempotency import prune_answers
from games.common.problems import Conflict, Problem
from games.models import StoredAnswer

WAIT_SECONDS = 10
PAUSE_SECONDS = 0.1


def act_once(
    request: HttpRequest, act: Callable[[], HttpResponseBase], is_refused: Callable[[], bool]
) -> HttpResponseBase:
    """Run `act`, unless this form has acted before. A form has acted when it redirects and was not refused."""
    # Signed out, a repeat must run again to get the session that was lost with the first answer. Those forms use up
    # a link or a username, so they cannot act twice either.
    if "csrfmiddlewaretoken" not in request.POST or not request.user.is_authenticated:
        return act()
    key, deadline = _key_of(request), time.monotonic() + WAIT_SECONDS
    while True:
        # The unique key lets one of several concurrent requests through. It is committed before the form acts, so
        # that an upload or a preview does not hold SQLite's only write lock.
        stored, is_first = StoredAnswer.objects.get_or_create(key=key)
        if is_first:
            return _act_and_keep(act, is_refused, stored)
        if stored.status:
            messages.info(request, _("This form had already arrived, so it was not carried out a second time."))
            return HttpResponseRedirect(stored.headers["Location"])
        if time.monotonic() >= deadline:
            detail = _(
                "This form has already been sent, but its result is not known. "
                "Check whether it took effect. If it did not, open the form again."
            )
            raise Conflict("form_in_progress", detail)
        time.sleep(PAUSE_SECONDS)


def _act_and_keep(
    act: Callable[[], HttpResponseBase], is_refused: Callable[[], bool], stored: StoredAnswer
) -> HttpResponseBase:
    try:
        response = act()
    except (Problem, engine.Unreadable, Http404):
        # Only a refusal frees the key. Any other failure may have come after the write.
        stored.delete()
        raise
    if isinstance(response, HttpResponseRedirect) and not is_refused():
        stored.status, stored.headers = response.status_code, {"Location": response["Location"]}
        stored.save(update_fields=["status", "headers"])
        prune_answers(stored)
    else:
        stored.delete()
    return response


def _key_of(request: HttpRequest) -> str:
    files = [(name, list(map(_digest_of, uploads))) for name, uploads in request.FILES.lists()]
    sent = json.dumps([request.user.pk, request.get_full_path(), list(request.POST.lists()), files])
    # Keyed, because a form may hold a password.
    return salted_hmac("form", sent, algorithm="sha256").hexdigest()


def _digest_of(upload: UploadedFile) -> str:
    digest = hashlib.file_digest(upload, "sha256")
    upload.seek(0)
    return digest.hexdigest()
