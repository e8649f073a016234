"""Turning an uploaded photo into a small JPEG with no metadata. Pillow is imported only when there is one."""

import io
import os
import struct
import threading
from contextlib import suppress
from typing import IO, TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext as _

from games.common.problems import BadRequest

if TYPE_CHECKING:
    from PIL import Image

MAX_UPLOAD_MB = 20
# The area is limited, and not the longer side, so that a tall screenshot stays wide enough to read.
MAX_PIXELS = 1600 * 1600
MAX_STORED_BYTES = 400 * 1024
# An ordinary JPEG is decoded at reduced size. The others are decoded whole, and WebP keeps several copies.
MAX_MEGAPIXELS = {"JPEG": 80, "progressive JPEG": 13, "PNG": 13, "WEBP": 5}

# Pixels and JPEG quality, tried in turn until the file is small enough.
_ATTEMPTS = ((MAX_PIXELS, 85), (MAX_PIXELS, 70), (MAX_PIXELS, 45), (MAX_PIXELS // 2, 45), (MAX_PIXELS // 4, 45))
_one_at_a_time = threading.Lock()


class Photo(NamedTuple):
    data: bytes
    width: int
    height: int


def read_photo(file: IO[bytes], pointer: str) -> Photo:
    """The picture alone, upright and re-encoded."""
    from PIL import Image

    if file.seek(0, io.SEEK_END) > MAX_UPLOAD_MB * 1024 * 1024:
        detail = _("A photo can be at most %(limit)d MB.") % {"limit": MAX_UPLOAD_MB}
        raise BadRequest("photo_too_large", detail, pointer=pointer)
    # libjpeg's own memory limit, for files with several scans that do not call themselves progressive.
    os.environ.setdefault("JPEGMEM", "110M")
    try:
        with _one_at_a_time, Image.open(file, formats=["JPEG", "PNG", "WEBP"]) as image:
            kind = "JPEG" if image.format == "MPO" else str(image.format)
            limit = MAX_MEGAPIXELS["progressive JPEG" if image.info.get("progressive") and kind == "JPEG" else kind]
            if image.width * image.height > limit * 1_000_000:
                raise _too_many_pixels(limit, pointer)
            return _encoded(_pixels_only(image))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels(MAX_MEGAPIXELS["JPEG"], pointer) from None
    except (OSError, ValueError, SyntaxError) as error:
        detail = _("This is not a whole JPEG, PNG or WebP picture. For any other kind, send a screenshot of it.")
        raise BadRequest("unreadable_photo", detail, pointer=pointer) from error


def reread_photo(data: bytes, pointer: str) -> Photo:
    """For a photo that claims to come from `read_photo`. If it could have, its bytes are kept, to lose no quality."""
    from PIL import Image

    photo = read_photo(io.BytesIO(data), pointer)
    with Image.open(io.BytesIO(data)) as image:
        segments = [name for name, _content in getattr(image, "applist", ())]
        is_bare = segments == ["APP0"] and data.endswith(b"\xff\xd9") and image.size == (photo.width, photo.height)
    return photo._replace(data=data) if is_bare and len(data) <= MAX_STORED_BYTES else photo


def _pixels_only(image: "Image.Image") -> "Image.Image":
    from PIL import ExifTags, Image, ImageOps

    image.draft("RGB", size := _fitting(image, MAX_PIXELS))
    if image.mode == "I;16":
        image = image.point(lambda value: value / 256)
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA")
    image.thumbnail(size)
    canvas = Image.new("RGB", image.size, "white")
    canvas.paste(image, mask=image if image.mode == "RGBA" else None)
    with suppress(SyntaxError, struct.error):  # A damaged EXIF block says nothing about which way is up.
        canvas.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return ImageOps.exif_transpose(canvas)


def _fitting(image: "Image.Image", pixels: int) -> tuple[int, int]:
    scale = min((pixels / (image.width * image.height)) ** 0.5, 1)
    return max(int(image.width * scale), 1), max(int(image.height * scale), 1)


def _encoded(image: "Image.Image") -> Photo:
    for pixels, quality in _ATTEMPTS:
        image.thumbnail(_fitting(image, pixels))
        image.save(output := io.BytesIO(), "JPEG", quality=quality, optimize=True)
        if output.tell() <= MAX_STORED_BYTES:
            break
    return Photo(output.getvalue(), image.width, image.height)


def _too_many_pixels(limit: int, pointer: str) -> BadRequest:
    detail = _("This kind of picture can have at most %(limit)d megapixels. Send a smaller copy or a screenshot.")
    return BadRequest("photo_too_large", detail % {"limit": limit}, pointer=pointer)
