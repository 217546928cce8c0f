"""Django's settings. What an operator can change is listed in docs/settings.md."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.http.request import split_domain_port

from arena_game.folders import drawings
from tournaments.configuration import Configuration
from tournaments.configuration.data_folder import DataFolder

django_stubs_ext.monkeypatch()  # lets annotations say ModelAdmin[Bot]

configured = Configuration(os.environ)
DATA_FOLDER = DataFolder.from_environment()
UNKNOWN_VARIABLES = configured.unknown_names
PACKAGES: tuple[str, ...] = configured.packages
TEMPLATES_FOLDER = Path(__file__).resolve().parent.parent / "templates"

SECRET_KEY = configured.secret_key or DATA_FOLDER.secret_key

# Limits

UPLOADS_PER_HOUR: int = configured.uploads_per_hour
BOTS_PER_PLAYER: int = configured.bots_per_player
UPLOAD_MB: int = configured.upload_mb
STORAGE_MB_PER_PLAYER: int = configured.storage_mb_per_player
CHALLENGES_PER_HOUR: int = configured.challenges_per_hour
BAND_CHECKS_PER_DAY: int = configured.band_checks_per_day
API_REQUESTS_PER_MINUTE: int = configured.api_requests_per_minute
TABLES_AT_ONCE: int = configured.tables_at_once
BOT_MEMORY_MB: int | None = configured.bot_memory_mb
RETENTION_DAYS: int = configured.retention_days
RETENTION_MB: int = configured.retention_mb

# Addresses

PUBLIC_URL: str = configured.public_url
ALLOWED_HOSTS = ["127.0.0.1", "[::1]", "localhost"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
PROXIES = configured.proxies
# Some paths are secrets. "no-referrer" would blank Origin too, and fail the CSRF check.
SECURE_REFERRER_POLICY = "strict-origin"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = configured.https
if configured.https:
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"\A(healthz|metrics)\Z"]  # monitors ask the arena directly
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # To be preloaded into browsers binds a domain for years: that is for its owner to ask.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

# Database and Redis

if configured.database_url:
    DATABASES = {"default": environ.Env.db_url_config(configured.database_url)}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_FOLDER.database}}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL",
        # SQLite ignores row locks, so a transaction takes the one write lock as it begins.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    DATABASES["default"]["ENGINE"] = "tournaments.postgresql"
    # `arena restore` knows a running arena by this name.
    options = {"application_name": "monkey-arena", "connect_timeout": 10}
    DATABASES["default"]["OPTIONS"] = options | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

PRIVATE_REDIS = not configured.redis_url
REDIS_URL: str = configured.redis_url or f"unix://{quote(str(DATA_FOLDER.redis_socket))}"
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": [REDIS_URL],  # as text, it would be split at each , and ;
    }
}

# The site

INSTALLED_APPS = [
    "tournaments.players",
    "tournaments.spaces",
    "tournaments.teams",
    "tournaments.notices",
    "tournaments.games",
    "tournaments.jobs",
    "tournaments.submissions",
    "tournaments.members",
    "tournaments.matches",
    "tournaments.ladders",
    "tournaments.brackets",
    "tournaments.challenges",
    "tournaments.tables",
    "tournaments.reviews",
    "tournaments.similarity",
    "tournaments.operations",
    "tournaments.erasure",
    "tournaments.organising",
    "tournaments.pages",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",  # even without single sign-on, so that every arena has the same tables
    "django_htmx",
    "ninja",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "tournaments.serving.compression.compress",
    "tournaments.web.api_errors.errors_as_json",
    "tournaments.web.proxies.trust_own_proxies",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "tournaments.pages.repeated_forms.answer_forms_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tournaments.spaces.polling.name_the_reader",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "tournaments.pages.middleware.refuse_bad_requests",
    "tournaments.spaces.middleware.enter_space",
    "tournaments.spaces.archived.RefuseChanges",
    "tournaments.spaces.middleware.AdminSeesAllSpaces",
    "tournaments.games.failures.ExplainFailures",
]
OWN_AND_TEAMMATES = "tournaments.teams.owners.own_and_teammates"  # for `spaces`, which lies below
ROOT_URLCONF = "tournaments.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [TEMPLATES_FOLDER],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
                "tournaments.notices.inbox.for_templates",
                "tournaments.players.context.account_options",
                "tournaments.spaces.privacy.for_templates",
                "tournaments.spaces.rules.for_templates",
                "tournaments.teams.owners.for_templates",
            ]
        },
    }
]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2500  # a class has up to 2,000 players, with a field for each
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
STATIC_URL = "/static/"
STATICFILES_DIRS = [TEMPLATES_FOLDER / "static", *drawings().items()]
WHITENOISE_USE_FINDERS = True  # no collectstatic step to forget
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
TIME_ZONE = "UTC"
USE_I18N = False

# Accounts

AUTH_USER_MODEL = "players.Player"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_EXPIRE_AT_BROWSER_CLOSE = True  # computers are shared; the sign-in form can say otherwise
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "account"
FIRST_PAGE = "tournaments.organising.listing.first_page"  # gives that address for one player
LOGOUT_REDIRECT_URL = "home"  # also from the admin, whose pages would leave the editor's drafts
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_USERNAME_VALIDATORS = "tournaments.players.names.USERNAME_VALIDATORS"
ACCOUNT_ADAPTER = "tournaments.players.sign_in.Adapter"
SIGNUP: str = configured.signup
SIGN_ON: Any = configured.sign_on  # a SignOn, or None
PASSWORDS_FOR_STAFF_ONLY: bool = configured.passwords == "staff"
SOCIALACCOUNT_REQUESTS_TIMEOUT = 5
# Says whether the page that a newcomer is on the way to is an invitation in itself.
INVITES_NEWCOMERS = "tournaments.brackets.entry.newcomers.is_open_invitation"
# A whole class signs up or in within a minute, from the one address of its school.
ACCOUNT_RATE_LIMITS = {
    "signup": f"{configured.signups_per_hour}/h/ip",
    "login": None,  # the adapter counts these, as the next five
    "sign_in": "240/m/ip",
    "sign_in_known": "30/m/key",
    "failed_at_address": "120/m/ip,5/5m/key",
    "failed_name": "100/h/key",  # more than one address can reach by itself
    "failed_in_browser": "10/5m/key",
    "sign_on": "600/m/ip",
    "forgotten": "60/10m/ip",
    "mail": "3/h/key",
}

SENDS_MAIL = bool(configured.mail_url)
if SENDS_MAIL:
    vars().update(environ.Env.email_url_config(configured.mail_url))
    DEFAULT_FROM_EMAIL = configured.mail_from
EMAIL_TIMEOUT = 20
PASSWORD_RESET_TIMEOUT = 60 * 60

# Logs and metrics

METRICS_TOKEN: str = configured.metrics_token
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": ["levelname", "name", "process", "message"],
            "rename_fields": {"levelname": "level", "name": "logger", "exc_info": "traceback"},
            "timestamp": "time",
        },
    },
    "handlers": {
        "stderr": {
            "class": "tournaments.configuration.logs.RedactingHandler",
            "formatter": configured.log_format,
            "level": configured.log_level,
        }
    },
    # Libraries stay at warnings: below that, they would log passwords and bots' source.
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "tournaments": {"level": configured.log_level},
        "engine": {"level": configured.log_level},
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
