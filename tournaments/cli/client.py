"""Talking to an arena's API."""

import os
import re
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import IO, Any, Self

import httpx
import msgspec
import platformdirs
import socksio
import typer

from tournaments.cli import network
from tournaments.cli.terminal import refuse

DEFAULT_URL = "http://127.0.0.1:8000"
LONGEST_PAUSE_SECONDS = 60


class Login(msgspec.Struct, omit_defaults=True):
    url: str
    token: str
    space: str = ""


def login_file() -> Path:
    return platformdirs.user_config_path("monkey-arena", appauthor=False) / "login.json"


def saved_login() -> Login | None:
    try:
        return msgspec.json.decode(login_file().read_bytes(), type=Login)
    except FileNotFoundError:
        return None
    except (OSError, msgspec.MsgspecError) as error:
        refuse(f"Cannot read {login_file()} ({error}). Run `arena login` with the arena's address.")


def save_login(login: Login) -> None:
    """Save the login, by way of a temporary file that is private from its first byte."""
    path = login_file()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(msgspec.json.encode(login))
        Path(file.name).replace(path)
    except OSError as error:
        refuse(f"Cannot write {path}: {error.strerror}. Set ARENA_URL and ARENA_TOKEN instead.")


def arena_url(text: str) -> str:
    """One spelling of an arena's address, given that of any of its pages."""
    try:
        url = httpx.URL(text.strip())
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
        refuse(f"{text!r} is not an arena's address. It starts with https:// or http://.")
    return f"{url.scheme}://{url.netloc.decode()}"


def space_in(address: str) -> str:
    """The slug of the space that a page is in, or "" for the arena's first."""
    found = re.search(r"/spaces/([^/?#]+)", address.strip().partition("//")[2])
    return found[1] if found else ""


class Client:
    """A client of the API.

    Any failure ends the command, with the arena's message if it gave one.
    """

    def __init__(self, url: str, token: str, space: str = "") -> None:
        if not (token.isascii() and token.isprintable()):
            refuse("The token has characters that no token has. Copy it again.")
        if not re.fullmatch(r"[a-z0-9-]*", space):
            refuse(f"{space!r} is not a space's slug, which follows /spaces/ in its address.")
        self.url, self.token, self.space = url, token, space
        space_path = f"/spaces/{space}" if space else ""
        self.home = url + space_path
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._proxy = network.proxy_for(httpx.URL(url))
        self._http = httpx.Client(
            base_url=f"{url}/api/v1{space_path}/",
            headers=headers,
            timeout=60,
            transport=httpx.HTTPTransport(verify=network.certificates(), proxy=self._proxy),
        )

    @classmethod
    def configured(cls, space: str = "") -> Self:
        """The client that the environment names, or else the saved login.

        A saved token and space hold only for the arena that they were saved for.
        """
        url, token = (os.environ.get(name, "").strip() for name in ("ARENA_URL", "ARENA_TOKEN"))
        saved = (None if url and token else saved_login()) or Login(DEFAULT_URL, "")
        space = space or os.environ.get("ARENA_SPACE", "").strip() or space_in(url)
        url = arena_url(url or saved.url)
        if url == saved.url:
            token, space = token or saved.token, space or saved.space
        return cls(url, token, space)

    def require_token(self) -> None:
        if not self.token:
            refuse(f"You are not signed in. Run `arena login {self.home}`, or set ARENA_TOKEN.")

    def get(self, path: str, **query: Any) -> Any:
        return self._json(self.fetch(path, **query))

    def post(self, path: str, **body: Any) -> Any:
        return self._json(self._accepted(self._send("POST", path, **body)))

    def fetch(self, path: str, **query: Any) -> httpx.Response:
        return self._get(path, params={name: value for name, value in query.items() if value})

    def download(self, path: str, file: IO[bytes]) -> None:
        """Write the answer to a file as it arrives."""
        with closing(self._get(path, stream=True)) as response:
            try:
                file.writelines(response.iter_bytes())
            except httpx.HTTPError as error:
                refuse(f"The download from {self.url} broke off ({error}). Try again.")

    def _get(self, path: str, **options: Any) -> httpx.Response:
        """Send a GET. If it is over the limit on requests a minute, wait and try once more."""
        response = self._send("GET", path, **options)
        pause = response.headers.get("Retry-After", "") if response.status_code == 429 else ""
        if pause.isdecimal() and int(pause) <= LONGEST_PAUSE_SECONDS:
            typer.echo(f"The arena asks for a pause of {int(pause)} s…", err=True)
            time.sleep(int(pause))
            response = self._send("GET", path, **options)
        return self._accepted(response)

    def _send(self, method: str, path: str, stream: bool = False, **options: Any) -> httpx.Response:
        """Send a request. With `stream`, the body of a successful answer is left to be read."""
        try:
            request = self._http.build_request(method, path, **options)
            response = self._http.send(request, stream=stream)
            if not response.is_success:
                response.read()
        except UnicodeError:
            refuse("A name has bytes that are not text. Type it again.")
        except (httpx.HTTPError, socksio.ProtocolError) as error:
            advice = network.advice(error, self._proxy)
            refuse(f"Cannot reach an arena at {self.url} ({error}). {advice}")
        return response

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        if response.has_redirect_location:  # never followed, since a token would go along
            refuse(f"{self.url} has moved to {response.headers['Location']}. Sign in there.")
        if response.status_code == 413 and "json" not in response.headers.get("Content-Type", ""):
            refuse(f"The proxy of {self.url} refuses an upload of this size. Tell its operator.")
        if not response.is_success:
            advice = f" Then run `arena login {self.home}`." if response.status_code == 401 else ""
            detail = self._json(response, dict).get("detail", response.reason_phrase)
            refuse(f"{detail}{advice}")
        return response

    def _json(self, response: httpx.Response, shape: type = object) -> Any:
        try:
            return msgspec.json.decode(response.content, type=shape)
        except msgspec.MsgspecError:
            refuse(
                f"{self.url} answered {response.status_code}, but not as an arena does. "
                "Check the address, or try again in a moment."
            )
