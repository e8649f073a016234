"""A database backend: Django's own for PostgreSQL, made to work through PgBouncer."""
