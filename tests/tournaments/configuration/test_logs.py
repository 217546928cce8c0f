import json
import logging
import subprocess
import sys

import pytest
from django.contrib.auth.views import redirect_to_login
from django.urls import reverse

from tests.support.arena import Arena
from tests.support.spaces import first_space
from tournaments.configuration.logs import RedactingHandler
from tournaments.members.models import Invitation

CODE = "k3y_-k3y"
TO_TOURNAMENT = reverse("tournament-invitation", args=["cup", CODE])
LOG_AS_UVICORN = f"""
from tournaments.wsgi import application
from tournaments.serving.web.server import WebLimits, WebServer
from uvicorn.server import logger
WebServer(application, WebLimits(), None)
logger.error("Error handling request /join/{CODE}/")
"""


def line_for(message):
    return RedactingHandler().format(logging.makeLogRecord({"msg": message}))


@pytest.mark.parametrize(
    "address",
    [
        reverse("set-password", args=[CODE]),
        reverse("reset-password", args=["MQ", CODE]),
        Invitation(code=CODE, space=first_space()).get_absolute_url(),
        TO_TOURNAMENT,
        *(reverse(name, args=[CODE]) for name in ("watch", "stop-mail")),
        f"/notices/mail/confirm/{CODE}/",
        reverse("sign-on-callback", query={"code": CODE, "state": CODE}),
        redirect_to_login(TO_TOURNAMENT).url,
        reverse("account_signup", query={"next": TO_TOURNAMENT}),
    ],
)
def test_a_secret_address_is_logged_without_its_secret(address):
    assert line_for(f"Forbidden: {address}") == f"Forbidden: {address.replace(CODE, '...')}"


def test_another_address_is_logged_whole():
    assert line_for("/accounts/invitations/3/revoke/") == "/accounts/invitations/3/revoke/"


def test_the_web_servers_own_lines_go_the_same_way(tmp_path):
    environment = Arena(tmp_path, ARENA_LOG_FORMAT="json").environment
    command = [sys.executable, "-c", LOG_AS_UVICORN]
    log = subprocess.run(command, env=environment, capture_output=True, text=True).stderr
    assert json.loads(log.splitlines()[-1])["message"] == "Error handling request /join/.../"
    assert CODE not in log
