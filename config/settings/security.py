"""The secret key, accounts, hosts and HTTPS."""

import secrets

from .environment import DATA_DIR, STATELESS, env, make_data_dir, stored_secret_key


def _generated_key() -> str:
    if STATELESS:
        return secrets.token_urlsafe(50)
    make_data_dir()
    return stored_secret_key(DATA_DIR / "secret-key")


# Read raw: django-environ would take a key that starts with "$" for the name of another variable.
SECRET_KEY = env.ENVIRON.get("SECRET_KEY") or _generated_key()

AUTH_USER_MODEL = "games.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60
ANYONE_CREATES_CLUBS: bool = env.bool("ZONGYANG_ANYONE_CREATES_CLUBS", default=False)

# Phones reach a club's own machine by whatever address the router gave it, and no link is ever sent by mail.
ALLOWED_HOSTS = env.list("ALLOWED_HOSTS", default=["*"])
CSRF_TRUSTED_ORIGINS = [origin.rstrip("/") for origin in env.list("ZONGYANG_CSRF_TRUSTED_ORIGINS", default=[])]
CSRF_FAILURE_VIEW = "config.errors.csrf_failure"

HTTPS: bool = env.bool("ZONGYANG_HTTPS", default=False)
TRUSTED_PROXIES: int = env.int("ZONGYANG_TRUSTED_PROXIES", default=1 if HTTPS else 0)

SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if TRUSTED_PROXIES else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_REDIRECT_EXEMPT = [r"^healthz/?$"]
SECURE_HSTS_SECONDS = env.int("ZONGYANG_HSTS_SECONDS", default=365 * 24 * 60 * 60) if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
# Over plain HTTP a browser ignores this header and logs an error.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None
