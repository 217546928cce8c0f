"""The client commands, over HTTP to a site with no workers."""

import json
import os
import random
import stat
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from typer.testing import CliRunner

from engine.programs import params_of, read_path
from tests.support.cast import GAME, active_version, finish, ladder_match
from tournaments.cli import app
from tournaments.cli.client import login_file
from tournaments.matches.models import SeatLog
from tournaments.players.models import Token
from tournaments.submissions.models import Version

CLEAR_SCREEN = "\x1b[2J"


def arena(*arguments, typed=None, **environment):
    return CliRunner().invoke(app, list(map(str, arguments)), typed, environment, False)


def report(*arguments, **options):
    return json.loads(arena(*arguments, "--json", **options).stdout)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def signed_in(live_server, owner):
    token = Token.objects.issue(owner, "test")
    pasted = f"export ARENA_TOKEN={token}\r\n"
    assert report("login", f"{live_server}/accounts/tokens/", typed=pasted)["player"] == "owner"
    return token


@pytest.fixture
def elsewhere():
    """Another site. It gives its `answers` in turn, and keeps the tokens that it `heard`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.heard.append(self.headers["Authorization"])
            status, headers, body = server.answers.pop(0)
            self.send_response_only(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


NO_MATCHES = (200, {}, b'{"items": [], "next": null}')


def test_a_login_is_private_and_lasts_until_logout(signed_in):
    assert stat.S_IMODE(login_file().stat().st_mode) == 0o600
    assert "valid API token" in arena("login", typed="wrong\n").stderr
    assert report("matches") == {"matches": [], "more": False}
    assert "valid API token" in arena("matches", ARENA_TOKEN="wrong").stderr
    assert report("logout") == {"forgotten": True}
    assert "arena login" in arena("logs", "1").stderr


def test_a_saved_token_goes_to_no_other_address(signed_in, live_server, elsewhere):
    elsewhere.answers = [NO_MATCHES]
    assert arena("matches", ARENA_URL=elsewhere.url).exit_code == 0
    assert elsewhere.heard == [None]
    assert "no such match" in arena("logs", "1", ARENA_URL=f"{live_server}/").stderr


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((301, {"Location": "/moved"}, b""), "has moved to /moved"),
        ((502, {}, b"<h1>Bad gateway</h1>"), "answered 502, but not as an arena"),
        ((413, {}, b"<h1>Too large</h1>"), "refuses an upload of this size"),
        ((200, {}, b"<h1>Welcome to the wifi</h1>"), "not as an arena"),
        ((404, {}, json.dumps({"detail": CLEAR_SCREEN}).encode()), r"\x1b[2J"),
    ],
)
def test_a_strange_answer_ends_the_command_with_a_sentence(elsewhere, answer, words):
    elsewhere.answers = [answer]
    result = arena("matches", ARENA_URL=elsewhere.url)
    assert (result.exit_code, len(elsewhere.heard)) == (2, 1)
    assert words in result.stderr


def test_a_command_waits_out_the_limit_on_requests(elsewhere):
    elsewhere.answers = [(429, {"Retry-After": "0"}, b"{}"), NO_MATCHES]
    assert report("matches", ARENA_URL=elsewhere.url)["matches"] == []


@pytest.mark.parametrize("address", ["arena.example", "ftp://x", "http://", "http://x:99999"])
def test_login_needs_a_whole_address(address):
    assert "starts with https://" in arena("login", address, typed="token\n").stderr


def test_a_damaged_login_file_is_named():
    login_file().parent.mkdir(parents=True)
    login_file().write_text("{")
    assert str(login_file()) in arena("matches").stderr


def test_a_folder_is_submitted_as_the_bot_that_plays_locally(signed_in, tmp_path):
    arena("new", "mybot", "--game", GAME)
    for name, text in {".gitignore": "*.log", "big.log": "x", "données.txt": "1"}.items():
        (tmp_path / "mybot" / name).write_text(text)
    version = report("submit", "mybot", "--game", GAME, "--name", "mybot")
    assert (version["bot"], version["status"]) == ("owner/mybot", "checking")
    assert version["digest"] == read_path(tmp_path / "mybot").digest
    assert set(Version.objects.get().source.unpacked().files) == {"main.py", "données.txt"}


def test_parameters_are_stored_in_the_source_and_shown_nowhere_else(signed_in, tmp_path, client):
    (tmp_path / "bot.py").write_text("import arena_kit")
    for number, risk in (1, 0.31337), (2, 0.5), (1, 0.31337):
        version = report("submit", f"bot.py,risk={risk}", "--game", GAME, "--name", "mybot")
        assert version["version"] == number
    assert params_of(Version.objects.get(number=1).source.unpacked()) == {"risk": 0.31337}
    assert "0.31337" not in client.get(f"/api/v1/bots/{GAME}/owner/mybot/versions").text
    assert "twice" in arena("submit", "bot.py,a=1,a=2", "--game", GAME, "--name", "mybot").stderr
    unread = arena("submit", "bot.py,risk=0.5", "--game", GAME, "--name", "mybot")
    assert "The parameter 'risk' seems to do nothing" in unread.stderr


def test_a_language_that_only_the_arena_knows_is_submitted(
    signed_in, live_server, tmp_path, monkeypatch
):
    (tmp_path / "languages").mkdir()
    (tmp_path / "languages" / "ruby.toml").write_text(
        'title = "Ruby"\nsuffixes = [".rb"]\nentries = ["main.rb"]\npackages = ["ruby"]\n'
        'version = "ruby -v"\nrun.command = ["ruby", "{entry}"]'
    )
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot" / "play.rb").write_text("puts 1")
    authors_environment = dict(os.environ)
    monkeypatch.setenv("ARENA_LANGUAGES", str(tmp_path / "languages"))
    command = [sys.executable, "-c", "from tournaments.cli import main; main()", "submit", "bot"]
    command += ["--game", GAME, "--name", "gem", "--json"]
    output = subprocess.check_output(command, env=authors_environment)
    assert json.loads(output)["language"] == "ruby"


def test_matches_and_logs_lead_to_a_bots_last_fault(signed_in, ladder, owner, rival):
    assert "no bot 'bot'" in arena("logs", "bot").stderr
    mine, theirs = active_version(owner), active_version(rival)
    assert "has finished no match yet" in arena("logs", "bot").stderr
    faulty = finish(ladder_match(ladder, mine, theirs), 10, crashes={mine.pk: 1})
    fault = {"kind": "crash", "deal": 0, "leg": 1, "at": 3, "explanation": CLEAR_SCREEN}
    SeatLog.objects.filter(seat__match=faulty).update(text=f"[red]{CLEAR_SCREEN}", faults=[fault])
    clean = finish(ladder_match(ladder, mine, theirs), 30)
    finish(ladder_match(ladder, theirs, active_version(rival, "other")), 30)

    assert [match["id"] for match in report("matches")["matches"]] == [clean.pk, faulty.pk]
    assert len(report("matches", "--all")["matches"]) == 3
    assert f"--before {clean.pk}" in arena("matches", "bot/", "--limit", 1).stdout
    assert "owner/bot v1   20.0%   1 crash" in arena("matches", "--before", clean.pk).stdout

    assert report("logs", "bot") == {"match": clean.pk, "logs": []}
    shown = arena("logs", "bot", "--faults").stdout
    assert shown == arena("logs", faulty.pk).stdout
    assert "| [red]\\x1b[2J\n\nowner/bot: crash in leg 2 deal 1\n  \\x1b[2J" in shown
    assert "no longer kept" in arena("records", clean.pk).stderr


def test_help_imports_nothing_slow():
    source = "import sys, tournaments.cli; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    assert {"django", "engine", "httpx", "msgspec", "numpy", "psutil"}.isdisjoint(imported)


@pytest.mark.sqlite_only
def test_large_weights_are_refused_until_the_operator_raises_the_limit(signed_in, settings):
    Path("big").mkdir()
    Path("big/main.py").write_text("print()")
    Path("big/weights.bin").write_bytes(random.Random(0).randbytes(10 << 20))
    submit = "submit", "big", "--game", GAME, "--name", "big"
    assert "over the limit of 8 MB" in arena(*submit).stderr
    settings.UPLOAD_MB = 11
    assert report(*submit)["status"] == "checking"
    assert len(Version.objects.get().source.unpacked().files["weights.bin"]) == 10 << 20
