from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        name, encoding = connection.info.dbname, connection.info.parameter_status("server_encoding")
        if encoding != "UTF8":
            connection.close()
            raise ImproperlyConfigured(
                f"The PostgreSQL database “{name}” has the encoding {encoding}, and Chinese text needs UTF-8. "
                "Make one with `createdb --encoding UTF8 --locale C.UTF-8 --template template0 NAME`."
            )
        return connection

    def chunked_cursor(self) -> Any:
        """Outside a transaction, PgBouncer may send the next fetch to a connection that does not have the cursor."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
