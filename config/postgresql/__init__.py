"""A database backend: Django's own for PostgreSQL, which here insists on UTF-8 and works through PgBouncer."""
