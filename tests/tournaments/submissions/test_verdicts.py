"""What becomes of an upload, and what its author is told."""

import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from engine.programs import Program
from tests.engine.programs.packing import zipped
from tests.support.cast import GAME, STARTER, program
from tests.support.threads import all_at_once
from tournaments.cli.submit import _in_words
from tournaments.ladders.models import Disqualification
from tournaments.submissions.models import Source, Version
from tournaments.submissions.uploads import submit

from .test_checks import GIVES_UP, checked


def upload(client, data, name="bot"):
    fields = {"game": GAME, "name": name, "file": SimpleUploadedFile("bot.zip", data)}
    return client.post("/api/v1/bots", fields)


@pytest.mark.parametrize("status", ["active", "rejected"])
def test_a_verdict_names_the_file_that_was_run(owner, client_of, status):
    code = STARTER.read_text() if status == "active" else GIVES_UP
    client = client_of(owner)
    upload(client, zipped({"setup.py": "pass", "ape/<b>.py": code}))
    version = checked(Version.objects.get())
    assert version.status == status
    assert "run: <code>ape/&lt;b&gt;.py</code>" in client.get(version.get_absolute_url()).text
    answer = client.get(f"/api/v1/bots/{GAME}/owner/bot/versions/1").json()
    assert "run: ape/<b>.py" in _in_words(answer, "")


def test_a_disqualified_copy_is_not_said_to_be_active(owner, client_of):
    original = checked(submit(owner, GAME, "original", program()))
    client = client_of(owner)
    assert "is active" in _in_words(
        client.get(f"/api/v1/bots/{GAME}/owner/original/versions/1").json(), ""
    )
    Disqualification.objects.create(bot=original.bot, reason="Copied.")
    checked(submit(owner, GAME, "copy", original.source.unpacked()))
    answer = client.get(f"/api/v1/bots/{GAME}/owner/copy/versions/1").json()
    assert "is disqualified" in _in_words(answer, "")


def test_a_check_that_no_host_has_the_memory_for_says_so(owner, client_of):
    version = submit(owner, GAME, "bot", program())
    version.submissions.update(status="parked", memory_needed_mb=900, error="It needs 900 MB.")
    assert "It needs 900 MB." in client_of(owner).get(version.get_absolute_url()).text


def test_a_check_shrinks_a_stored_zip_that_would_be_too_big_to_send_again(owner, settings):
    table = random.Random(0).randbytes(50_000).translate(b"ab" * 128)
    large = Program({"main.py": GIVES_UP.encode(), "table": table}, "main.py")
    limit = len(large.pack()) - 1
    settings.UPLOAD_MB = limit / 2**20
    checked(submit(owner, GAME, "bot", large))
    submit(owner, GAME, "copy", large)
    source = Source.objects.get()
    assert len(source.archive) <= limit
    assert source.unpacked() == large


def test_racing_uploads_of_one_new_bot_all_get_its_one_version(transactional_db, owner, client_of):
    data = zipped({"main.py": STARTER.read_text()})
    senders = [(client_of(owner), name) for name in ("bot", "Bot", "bot", "BOT")]
    answers = all_at_once(lambda sender: upload(sender[0], data, sender[1]), senders)
    assert [(each.status_code, each.json()["version"]) for each in answers] == [(201, 1)] * 4
    assert Version.objects.count() == 1
