"""Answering a form that is sent again, by a double click or a reload, as it was the first time.

Django masks the CSRF token anew for each page that it draws, so the token and the other fields
together identify one sending of one form. No view or template has to take part.
"""

import hashlib
import logging
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from cryptography.fernet import Fernet
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac
from redis import RedisError

from tournaments.pages.middleware import is_too_big
from tournaments.storage.redis_client import redis_client
from tournaments.web import api_errors
from tournaments.web.api_errors import View

log = logging.getLogger(__name__)

KEPT_SECONDS = 24 * 60 * 60
KEPT_SECONDS_IF_NOTHING_STORED = 10  # for a double click; a later try may fare better
WAIT_SECONDS = 30  # for the first sending to be answered
LOCK_SECONDS = 120  # frees a form whose web process was killed


@dataclass(frozen=True)
class Answer:
    """A stored response, and the sessions that may get it again: the ones before and after it."""

    status: int
    headers: dict[str, str]
    cookies: list[str]
    packed_content: bytes
    sessions: set[str]

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse) -> "Answer":
        sessions = {_session_of(request)}
        if new := response.cookies.get(settings.SESSION_COOKIE_NAME):
            sessions.add(new.value)
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        content = zlib.compress(response.content)
        return cls(response.status_code, dict(response.items()), cookies, content, sessions)

    def response(self) -> HttpResponse:
        content = zlib.decompress(self.packed_content)
        response = HttpResponse(content, status=self.status, headers=self.headers)
        for cookie in self.cookies:
            response.cookies.load(cookie)
        return response


class SentForm:
    """One sending of a form, kept in Redis.

    Its answer may hold secrets, so only it can decrypt that.
    """

    def __init__(self, request: HttpRequest) -> None:
        sent = _fingerprint(request)
        name, key = (salted_hmac(use, sent, algorithm="sha256") for use in ("form", "answer"))
        self._name = f"form:{name.hexdigest()}"
        self._cipher = Fernet(urlsafe_b64encode(key.digest()))
        self.lock = redis_client().lock(
            f"{self._name}:lock", timeout=LOCK_SECONDS, blocking_timeout=WAIT_SECONDS
        )

    def answer(self) -> Answer | None:
        if kept := redis_client().get(self._name):
            return msgspec.msgpack.decode(self._cipher.decrypt(kept), type=Answer)
        return None

    def keep(self, answer: Answer, seconds: int) -> None:
        encrypted = self._cipher.encrypt(msgspec.msgpack.encode(answer))
        redis_client().set(self._name, encrypted, ex=seconds)


def answer_forms_once(view: View) -> View:
    """Middleware that answers a repeated form with its first answer.

    It stands outside those that set cookies, as an answer includes its cookies.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_form(request):
            return view(request)
        form = SentForm(request)
        try:
            if not form.lock.acquire():
                return render(request, "still_working.html", status=409)
            first = form.answer()
        except RedisError as error:
            log.warning("Without Redis, a form that is sent twice is handled twice: %s", error)
            return view(request)
        try:
            if first and _session_of(request) in first.sessions:
                return first.response()
            return _answer_and_keep(view, request, form)
        finally:
            with suppress(RedisError):
                form.lock.release()

    return middleware


def _answer_and_keep(view: View, request: HttpRequest, form: SentForm) -> HttpResponse:
    stored = False

    def note_writes(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        nonlocal stored
        stored = stored or sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *rest)

    with connection.execute_wrapper(note_writes):
        response = view(request)
    if response.status_code < 400 and not response.streaming:
        seconds = KEPT_SECONDS if stored else KEPT_SECONDS_IF_NOTHING_STORED
        with suppress(RedisError):
            form.keep(Answer.of(request, response), seconds)
    return response


def _is_form(request: HttpRequest) -> bool:
    if request.method != "POST" or request.path.startswith(api_errors.PREFIX):
        return False
    return not is_too_big(request) and "csrfmiddlewaretoken" in request.POST


def _fingerprint(request: HttpRequest) -> bytes:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, digest.digest()))
    return repr([request.get_full_path(), list(request.POST.lists()), files]).encode()


def _session_of(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
