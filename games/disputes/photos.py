"""Photos attached to a dispute's statement or comments. They are kept in the database, so backups hold them."""

from collections.abc import Sequence
from typing import IO

from django.conf import settings
from django.db.models import Sum
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _

from games.common.images import Photo, read_photo
from games.common.problems import BadRequest
from games.models import Dispute, DisputeEvent, DisputePhoto

MAX_PHOTOS = 4


def read_photos(files: Sequence[IO[bytes]]) -> list[Photo]:
    """Slow, so call it before taking any lock."""
    check_photo_count(len(files))
    return [read_photo(file, f"/photos/{place}") for place, file in enumerate(files)]


def check_photo_count(count: int) -> None:
    if count > MAX_PHOTOS:
        detail = _("Attach at most %(limit)d photos at a time.") % {"limit": MAX_PHOTOS}
        raise BadRequest("too_many_photos", detail, pointer="/photos")


def attach_photos(event: DisputeEvent, photos: Sequence[Photo]) -> None:
    """The caller holds the club's lock. A game's photos are limited because they share its line of an export."""
    if not photos:
        return
    check_photo_count(len(photos))
    held = DisputePhoto.objects.filter(event__dispute__game=event.dispute.game_id).aggregate(size=Sum(Length("data")))
    if (held["size"] or 0) + sum(len(photo.data) for photo in photos) > settings.MAX_RECORD_BYTES:
        detail = _("This game's disputes have no room for more photos. Put them elsewhere and give a link.")
        raise BadRequest("no_room_for_photos", detail, pointer="/photos", limit=settings.MAX_RECORD_BYTES)
    DisputePhoto.objects.bulk_create(DisputePhoto(event=event, **photo._asdict()) for photo in photos)


def photos_in(event: DisputeEvent) -> list[Photo]:
    return [Photo(bytes(photo.data), photo.width, photo.height) for photo in event.photos.all()]


def find_photo(dispute: Dispute, photo_id: str) -> DisputePhoto:
    return get_object_or_404(DisputePhoto, event__dispute=dispute, public_id=photo_id)


def photo_response(request: HttpRequest, dispute: Dispute, photo_id: str) -> HttpResponse:
    """A browser may keep its copy, but must ask each time whether its user is still a member."""
    photo = find_photo(dispute, photo_id)
    headers = {"ETag": f'"{photo.public_id}"', "Cache-Control": "private, no-cache"}
    response = HttpResponse(bytes(photo.data), "image/jpeg", headers=headers)
    return get_conditional_response(request, etag=headers["ETag"], response=response) or response
