from django.urls import include, path
from rest_framework.exceptions import NotAuthenticated
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from benchmarks.baseline.models import Note
from config import urls


class Notes(APIView):
    """Has the middleware and authentication of every other endpoint, and no serializer."""

    content_negotiation_class = DefaultContentNegotiation
    parser_classes = [JSONParser]

    def post(self, request: Request) -> Response:
        if request.auth is None:
            raise NotAuthenticated
        return Response({"id": Note.objects.create(text=request.data["text"]).pk}, 201)


urlpatterns = [path("api/v1/notes/", Notes.as_view()), path("", include(urls))]
handler400, handler500 = urls.handler400, urls.handler500
