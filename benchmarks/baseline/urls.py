from django.urls import include, path
from msgspec import Raw
from rest_framework.exceptions import NotAuthenticated
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from benchmarks.baseline.models import Note
from config import urls
from games import engine
from games.archive.submission import judge


class Notes(APIView):
    """Has the middleware and authentication of every other endpoint, and no serializer."""

    content_negotiation_class = DefaultContentNegotiation
    parser_classes = [JSONParser]

    def post(self, request: Request) -> Response:
        if request.auth is None:
            raise NotAuthenticated
        return Response({"id": Note.objects.create(text=request.data["text"]).pk}, 201)


class VerifiedNotes(APIView):
    """The least that verifies and stores a game: one row, with no players, keys, indexes, change log or standings."""

    def post(self, request: Request) -> Response:
        if request.auth is None:
            raise NotAuthenticated
        judged = judge(engine.with_rules(engine.read_record(request.body)))
        Note.objects.create(text=judged.digest, data=judged.data + judged.verdict_data)
        return Response({"record": Raw(judged.canonical), "verdict": judged.verdict}, 201)


urlpatterns = [
    path("api/v1/notes/", Notes.as_view()),
    path("api/v1/verified-notes/", VerifiedNotes.as_view()),
    path("", include(urls)),
]
handler400, handler500 = urls.handler400, urls.handler500
