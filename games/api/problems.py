import msgspec

from games.problems import FieldFault


class ProblemDocument(msgspec.Struct):
    """Why a request was refused (RFC 9457). Match on `code`; some codes add members of their own."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    errors: list[FieldFault]
