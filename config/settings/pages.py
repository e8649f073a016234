"""The web pages."""

PAGE_APPS: list[str] = []
PAGE_MIDDLEWARE = ["replays.pages.security.content_security_policy", "replays.pages.errors.ProblemPages"]
PAGE_CONTEXT_PROCESSORS: list[str] = []

FORM_RENDERER = "replays.pages.forms.Renderer"
LOGIN_URL = "sign-in"
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_SAMESITE = "Lax"
