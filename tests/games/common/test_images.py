import io
import random

import pytest
from PIL import ExifTags, Image

from games.common import images
from games.common.images import read_photo, reread_photo
from games.common.problems import BadRequest
from tests.photos import picture


def opened(photo):
    return Image.open(io.BytesIO(photo.data))


def refusal(file):
    with pytest.raises(BadRequest) as caught:
        read_photo(file, "/photos/0")
    return caught.value.code


def from_a_phone(kind="JPEG"):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Secret make"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (30.0, 42.0, 0.0)
    return picture(kind, exif=exif, comment=b"Secret comment", xmp=b"Secret place")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(kind):
    photo = read_photo(from_a_phone(kind), "")
    image = opened(photo)
    assert (image.format, image.size, (photo.width, photo.height)) == ("JPEG", (40, 60), (40, 60))
    assert image.getpixel((20, 5))[1] < 40 < image.getpixel((20, 55))[1]
    assert (dict(image.getexif()), b"Secret" in photo.data) == ({}, False)


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "CMYK"), ("JPEG", "L"), ("PNG", "P"), ("PNG", "LA"), ("MPO", "RGB")]
)
def test_any_colour_mode_is_read(kind, mode):
    more = {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]} if kind == "MPO" else {}
    image = opened(read_photo(picture(kind, mode=mode, **more), ""))
    assert image.getpixel((5, 20))[1] < 100 < 240 < image.getpixel((55, 20))[1]


@pytest.mark.parametrize(("image", "grey"), [(Image.new("RGBA", (8, 8)), 255), (Image.new("I;16", (8, 8), 32768), 128)])
def test_transparency_is_white_and_deep_greys_are_scaled(image, grey):
    image.save(file := io.BytesIO(), "PNG")
    assert opened(read_photo(file, "")).getpixel((4, 4)) == (grey, grey, grey)


def test_the_stored_copy_is_small_even_of_noise():
    Image.frombytes("RGB", (1700, 1700), random.Random(1).randbytes(1700 * 1700 * 3)).save(file := io.BytesIO(), "JPEG")
    assert len(read_photo(file, "").data) <= images.MAX_STORED_BYTES


def test_the_area_is_limited_so_that_a_tall_screenshot_stays_readable():
    assert read_photo(picture(size=(6400, 1600)), "")[1:] == (3200, 800)
    tall = read_photo(picture("PNG", (1080, 9000)), "")
    assert (tall.width, tall.height // 100, reread_photo(tall.data, "")) == (554, 46, tall)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_read_wherever_its_exif_is_cut_off(kind):
    exif = Image.open(from_a_phone()).info["exif"]
    for length in range(1, len(exif)):
        assert sorted(read_photo(picture(kind, exif=exif[:length]), "")[1:]) == [40, 60]


@pytest.mark.parametrize("data", [b"", b"<svg onload='x'/>", picture("GIF").read(), picture().read()[:-40]])
def test_anything_else_is_refused(data):
    assert refusal(io.BytesIO(data)) == "unreadable_photo"


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize(("side", "progressive"), [(4000, True), (9100, False), (65000, False)])
def test_too_many_pixels_are_refused_from_the_header(side, progressive):
    data = picture(progressive=progressive).read().replace(b"\x00\x28\x00\x3c", side.to_bytes(2) * 2, 1)
    assert refusal(io.BytesIO(data)) == "photo_too_large"


def test_too_many_bytes_are_refused():
    assert refusal(io.BytesIO(picture().read().ljust(images.MAX_UPLOAD_MB * 1024 * 1024 + 1))) == "photo_too_large"


def test_a_stored_photo_is_kept_as_it_is_and_any_other_is_cleaned():
    stored = read_photo(from_a_phone(), "")
    assert reread_photo(stored.data, "") == reread_photo(from_a_phone().read(), "") == stored


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damaged_files_are_read_or_refused():
    chance = random.Random(2)
    for kind in ["JPEG", "PNG", "WEBP"] * 100:
        data = bytearray(from_a_phone(kind).read())
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            outcome = opened(read_photo(io.BytesIO(data), "")).format
        except BadRequest as problem:
            outcome = problem.code
        assert outcome in ("JPEG", "unreadable_photo", "photo_too_large")
