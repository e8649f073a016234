"""Applications, middleware, templates, languages, static files and logging."""

import logging
import re

from .environment import BASE_DIR, env


def _language() -> str:
    """From any usual spelling, such as zh, zh-CN or zh_CN.UTF-8."""
    language = re.split(r"[-_.]", env.str("ZONGYANG_LANGUAGE", default="").strip().lower() or "en")[0]
    if language not in ("en", "zh"):
        raise env.refusal("ZONGYANG_LANGUAGE", "en or zh")
    return "zh-hans" if language == "zh" else "en"


def _log_level() -> str:
    level: str = env.str("ZONGYANG_LOG_LEVEL", default="").strip().upper() or "WARNING"
    if level not in logging.getLevelNamesMapping():
        raise env.refusal("ZONGYANG_LOG_LEVEL", "DEBUG, INFO, WARNING, ERROR or CRITICAL")
    return level


DEBUG = env.bool("DEBUG", default=False)

INSTALLED_APPS = [
    "config",
    "games",
    "replays",
    "replays.web",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "config.middleware.usual_spellings",
    "config.middleware.head_without_body",
    "config.middleware.health_check",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "replays.web.middleware.content_security_policy",
    "config.middleware.early_refusals",
    "replays.web.middleware.ProblemPages",
]

ROOT_URLCONF = "config.urls"
LOGIN_URL = "sign-in"
FORM_RENDERER = "replays.web.forms.Renderer"
WSGI_APPLICATION = "config.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["replays.web.templatetags.dates"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

# Django falls back from any other zh-* to the one Chinese listed here.
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LANGUAGE_CODE = _language()
LOCALE_PATHS = [BASE_DIR / "config/locale"]
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_SAMESITE = "Lax"
TIME_ZONE = "UTC"

# Files are served from the packages themselves, so neither a checkout nor a wheel needs `collectstatic`.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": _log_level()},
    "loggers": {
        "django": {"handlers": [], "level": "NOTSET"},
        # A 4xx response is the client's mistake, so it is not logged.
        "django.request": {"level": "ERROR"},
    },
}
