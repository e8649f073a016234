"""What every API view is built on. `endpoints.py` shows how to write one."""

from games.api.framework.endpoints import Download, endpoint
from games.api.framework.paging import Page
from games.api.framework.requests import stated
from games.api.framework.views import ApiView, ClubView, OpenView

__all__ = ["ApiView", "ClubView", "Download", "OpenView", "Page", "endpoint", "stated"]
