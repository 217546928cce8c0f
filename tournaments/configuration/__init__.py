"""What an operator sets in the environment, read and checked. docs/settings.md describes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Literal, TypeVar
from urllib.parse import urlsplit

from engine.building.installing import read_requirements
from engine.programs.limits import MOST_UPLOAD_MB, UPLOAD_MB
from tournaments.configuration import values
from tournaments.configuration.values import number, one_of, secret

Value = TypeVar("Value")

PREFIX = "ARENA_"
READ_ELSEWHERE = ("ARENA_DATA", "ARENA_GAMES", "ARENA_LANGUAGES")
READ_BY_CLIENTS = ("ARENA_URL", "ARENA_TOKEN", "ARENA_SPACE", "ARENA_RESULTS")
LOOPBACK = "127.0.0.1,::1"


class SettingError(Exception):
    """One sentence, with the cause and the cure."""


@dataclass(frozen=True)
class SignOn:
    """The OpenID Connect provider, and how its people are found on class lists."""

    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    claim: str
    column: str
    scopes: tuple[str, ...]


class Configuration:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = environment
        self.defaults = dict.fromkeys(READ_ELSEWHERE, "")
        read, optional = self._read, self._read_if_set

        self.database_url = optional("DATABASE_URL", values.database_url)
        self.redis_url = optional("REDIS_URL", values.redis_url)
        self.secret_key = optional("ARENA_SECRET_KEY", secret(shortest=50))

        self.public_url = optional("ARENA_PUBLIC_URL", values.public_url)
        self.https = self.public_url.startswith("https:")
        self.allow_http = read("ARENA_ALLOW_HTTP", one_of("yes", "no"), "no") == "yes"
        # The arena speaks no TLS itself, so an https address means that a proxy stands before it.
        self.proxies = read("ARENA_PROXIES", values.networks, LOOPBACK if self.https else "")

        self.signup = read("ARENA_SIGNUP", one_of("open", "invitation", "closed"), "open")
        self.passwords = read("ARENA_PASSWORDS", one_of("everyone", "staff"), "everyone")
        self.sign_on = self._read_sign_on()
        self.mail_url = optional("ARENA_MAIL_URL", values.mail_url)
        self.mail_from = optional("ARENA_MAIL_FROM", values.mail_address)

        self.packages = read("ARENA_PACKAGES", read_requirements, "")

        self.signups_per_hour = read("ARENA_SIGNUPS_PER_HOUR", number(1), "600")
        self.uploads_per_hour = read("ARENA_UPLOADS_PER_HOUR", number(1), "60")
        self.bots_per_player = read("ARENA_BOTS_PER_PLAYER", number(1), "20")
        self.upload_mb = read("ARENA_UPLOAD_MB", number(UPLOAD_MB, MOST_UPLOAD_MB), str(UPLOAD_MB))
        self.storage_mb_per_player = read("ARENA_STORAGE_MB", number(1), "200")
        self.challenges_per_hour = read("ARENA_CHALLENGES_PER_HOUR", number(1), "30")
        self.band_checks_per_day = read("ARENA_BAND_CHECKS_PER_DAY", number(1), "3")
        self.api_requests_per_minute = read("ARENA_API_REQUESTS_PER_MINUTE", number(1), "600")
        self.tables_at_once = read("ARENA_TABLES", number(1, 1000), "4")
        self.bot_memory_mb = optional("ARENA_BOT_MEMORY_MB", number(128, 100_000_000)) or None
        self.retention_days = read("ARENA_RETENTION_DAYS", number(1, 36500), "30")
        self.retention_mb = read("ARENA_RETENTION_MB", number(1), "2000")

        self.metrics_token = optional("ARENA_METRICS_TOKEN", secret(shortest=16))
        self.log_format = read("ARENA_LOG_FORMAT", one_of("plain", "json"), "plain")
        levels = one_of("debug", "info", "warning", "error")
        self.log_level = read("ARENA_LOG_LEVEL", levels, "warning").upper()

        self._refuse_misspellings()
        self._refuse_unsafe_combinations()

    @property
    def unknown_names(self) -> list[str]:
        ours = {name for name in self._environment if name.upper().startswith(PREFIX)}
        return sorted(ours - {*self.defaults, *READ_BY_CLIENTS})

    def _read(self, name: str, reader: Callable[[str], Value], default: str) -> Value:
        self.defaults[name] = default
        text = self._environment.get(name, "").strip() or default
        try:
            return reader(text)
        except ValueError as error:
            raise SettingError(f"{name} {error}.") from None

    def _read_if_set(self, name: str, reader: Callable[[str], Value]) -> Value | Literal[""]:
        def read(text: str) -> Value | Literal[""]:
            return reader(text) if text else ""

        return self._read(name, read, "")

    def _read_sign_on(self) -> SignOn | None:
        read = self._read
        issuer = self._read_if_set("ARENA_OIDC_ISSUER", values.issuer)
        client_id = read("ARENA_OIDC_CLIENT_ID", str, "")
        client_secret = read("ARENA_OIDC_CLIENT_SECRET", str, "")
        name = read("ARENA_OIDC_NAME", str, "") or "single sign-on"
        claim = read("ARENA_OIDC_CLAIM", str, "email")
        column = read("ARENA_OIDC_COLUMN", one_of("email", "student_id", "username"), "email")
        more_scopes = read("ARENA_OIDC_SCOPES", str, "").replace(",", " ").split()
        needed = {"ISSUER": issuer, "CLIENT_ID": client_id, "CLIENT_SECRET": client_secret}
        if not any(needed.values()):
            return None
        if missing := [name for name, value in needed.items() if not value]:
            raise SettingError(
                f"ARENA_OIDC_{missing[0]} is needed for single sign-on: ask your provider for it."
            )
        if claim == "email" and column != "email":
            raise SettingError(
                f"ARENA_OIDC_COLUMN needs the claim that has the {column}: set ARENA_OIDC_CLAIM."
            )
        scopes = ("openid", "profile", "email", *more_scopes)
        return SignOn(issuer, client_id, client_secret, name, claim, column, scopes)

    def _refuse_misspellings(self) -> None:
        """Refuses a name that is close to a setting's. Any other may be another program's."""
        known = {name.removeprefix(PREFIX): name for name in self.defaults}
        for name in self.unknown_names:
            for near in get_close_matches(name.upper().removeprefix(PREFIX), known, 1, 0.75):
                raise SettingError(f"{name} is no setting: rename it {known[near]}, or unset it.")

    def _refuse_unsafe_combinations(self) -> None:
        host = urlsplit(self.public_url).hostname
        if host and not (self.https or self.allow_http or values.is_local(host)):
            raise SettingError(
                "ARENA_PUBLIC_URL would send passwords over the internet unencrypted: use https:// "
                "behind a proxy, or set ARENA_ALLOW_HTTP=yes if only your own network reaches it."
            )
        if self.sign_on and not self.public_url:
            raise SettingError(
                "ARENA_OIDC_ISSUER needs an address to send people back to: set ARENA_PUBLIC_URL."
            )
        if self.passwords == "staff" and not self.sign_on:
            raise SettingError(
                "ARENA_PASSWORDS would leave players no way to sign in: set ARENA_OIDC_ISSUER."
            )
        if self.mail_url and not self.public_url:
            raise SettingError(
                "ARENA_MAIL_URL needs an address for the links in its mail: set ARENA_PUBLIC_URL."
            )
        if self.mail_url and not self.mail_from:
            raise SettingError(
                "ARENA_MAIL_URL needs a sender: set ARENA_MAIL_FROM, as in arena@example.org."
            )
