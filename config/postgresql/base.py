from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def chunked_cursor(self) -> Any:
        """Outside a transaction, PgBouncer may send the next fetch to a connection that does not have the cursor."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
