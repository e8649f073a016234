"""The web pages."""

FORM_RENDERER = "replays.web.forms.Renderer"
LOGIN_URL = "sign-in"
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_SAMESITE = "Lax"
