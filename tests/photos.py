"""Pictures made for tests."""

import io

from PIL import Image


def picture(kind="JPEG", size=(60, 40), mode="RGB", **options):
    """A file of a white picture whose left half is red."""
    image, file = Image.new("RGB", size, "white"), io.BytesIO()
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    image.convert(mode).save(file, kind, **options)
    file.name = f"table.{kind.lower()}"
    file.seek(0)
    return file
