from tests.replays.web.owners import client

__all__ = ["client"]
