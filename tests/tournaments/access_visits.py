"""Asking for an address as one visitor, in such a way that the next finds the arena as it was."""

import gzip
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from http.cookies import SimpleCookie
from io import BytesIO
from urllib.parse import parse_qsl
from zipfile import ZipFile, is_zipfile

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client

from tournaments.players.models import Token

API = "/api/v1/"
FILES = {
    "main.py": b"print()\n",
    "class.csv": b"Name\nEmmy Noether\n",
    "grades.csv": b"Name,Grade\nEmmy Noether,\n",
}
CSRF = "c" * 32
SIGN_IN_PAGES = ("/accounts/login/?", "/admin/login/?")


@dataclass
class Answer:
    status: int
    is_refusal: bool
    text: str  # with its headers, and unpacked if it is an archive
    writes: list


class Visitor:
    """A browser on the pages, and a program with a token on the API."""

    def __init__(self, player):
        self._client, self._token = Client(enforce_csrf_checks=True), {}
        if player:
            self._client.force_login(player)
            self._token = {"Authorization": f"Bearer {Token.objects.issue(player, 'test')}"}
        self._cookies = {name: cookie.value for name, cookie in self._client.cookies.items()}

    def ask(self, method, address, fields="", *, forged=False):
        """A forged request is one that another site made: it has the cookies, and nothing else."""
        self._client.cookies = SimpleCookie({**self._cookies, settings.CSRF_COOKIE_NAME: CSRF})
        proof = self._token if address.startswith(API) else {"X-CSRFToken": CSRF}
        send, writes = getattr(self._client, method.lower()), []

        def note_writes(execute, sql, *args):
            is_a_visit = method == "GET" and "django_session" in sql
            if re.match("INSERT|UPDATE|DELETE", sql) and not is_a_visit:
                writes.append(sql)
            return execute(sql, *args)

        with transaction.atomic():
            with connection.execute_wrapper(note_writes):
                body = _body(address, fields) if method in ("POST", "PUT", "PATCH") else ()
                response = send(address, *body, headers={} if forged else proof)
                text = f"{response.headers} {_unpacked(response.getvalue())}"
            transaction.set_rollback(True)
        to_sign_in = response.get("Location", "").startswith(SIGN_IN_PAGES)
        status = response.status_code
        return Answer(status, to_sign_in or status in (401, 403, 404, 405), text, writes)


def _body(address, fields):
    values = dict(parse_qsl(fields))
    if name := values.get("file"):
        return [values | {"file": SimpleUploadedFile(name, FILES[name])}]
    if not address.startswith(API):
        return [values]
    lists = {name[:-2]: [value] for name, value in values.items() if name.endswith("[]")}
    return [json.dumps(values | lists), "application/json"]


def _unpacked(content):
    with suppress(gzip.BadGzipFile):
        content = gzip.decompress(content)
    if is_zipfile(BytesIO(content)):
        with ZipFile(BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace")
