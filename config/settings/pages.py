"""The web pages."""

PAGE_APPS: list[str] = []
PAGE_MIDDLEWARE: list[str] = []
PAGE_CONTEXT_PROCESSORS: list[str] = []
