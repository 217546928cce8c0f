"""Talking to an arena's API."""

import os
from typing import Any

import httpx

from tournaments.cli.terminal import refuse

DEFAULT_URL = "http://127.0.0.1:8000"


class Client:
    """Any failure ends the command, with the arena's own words where it gave some."""

    def __init__(self) -> None:
        self.url = (os.environ.get("ARENA_URL") or DEFAULT_URL).strip().rstrip("/")
        self._token = os.environ.get("ARENA_TOKEN", "").strip()

    def require_token(self) -> None:
        if not self._token:
            refuse(f"Set ARENA_TOKEN to an API token. Make one at {self.url}/accounts/tokens/")

    def get(self, path: str) -> Any:
        return self._call("GET", path)

    def post(self, path: str, **body: Any) -> Any:
        return self._call("POST", path, **body)

    def _call(self, method: str, path: str, **body: Any) -> Any:
        if not (self._token.isascii() and self._token.isprintable()):
            refuse("ARENA_TOKEN has characters that no token has. Copy it again.")
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        try:
            url = f"{self.url}/api/v1/{path}"
            response = httpx.request(method, url, headers=headers, timeout=60, **body)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            refuse(f"Cannot reach an arena at {self.url} ({error}). Check ARENA_URL.")
        if not response.headers.get("Content-Type", "").startswith("application/json"):
            refuse(f"{self.url} answered {response.status_code}, not as an arena. Check ARENA_URL.")
        if response.is_error:
            refuse(str(response.json().get("detail", response.status_code)))
        return response.json()
