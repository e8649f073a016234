"""A log inside a web address, so that it can be replayed and shared without being stored."""

import zlib

from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from django.utils.translation import gettext as _

from games import engine
from games.common.limits import record_limits
from games.common.problems import BadRequest
from replays.web.recorder.logs import is_one_log

_LARGEST_LOG = 64 * 1024  # bytes, once expanded


def pack(record: engine.Record) -> str:
    """Without metadata, which only a club's members may read."""
    return urlsafe_base64_encode(zlib.compress(engine.write_text(engine.without_metadata(record)).encode(), 9))


def unpack(packed: str) -> engine.Record:
    expander = zlib.decompressobj()
    try:
        text = expander.decompress(urlsafe_base64_decode(packed), _LARGEST_LOG)
    except (ValueError, zlib.error):
        text = b""
    if expander.eof and is_one_log(record := engine.read_record(text, record_limits())):
        return record
    raise BadRequest("broken_link", _("This link to a move log is incomplete. Ask for it to be sent again."))
