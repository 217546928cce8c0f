"""From `arena new` to a match on a ladder, with the real toolchains and the usual clock."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from typer.testing import CliRunner

from arena_game import GAMES
from engine.languages import languages
from tests.engine.programs.packing import zipped
from tests.support.cast import GAME, active_version
from tournaments.cli import app
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.matches.models import Match
from tournaments.matches.playing import play
from tournaments.submissions.models import Build, Version

from .test_checks import checked


@pytest.mark.sqlite_only
@pytest.mark.parametrize("slug", languages())
def test_a_starter_is_uploaded_built_once_and_plays_both_games(
    slug, tmp_path, owner, rival, client_of, ladder
):
    new = ["new", str(tmp_path), "--game", GAME, "--lang", slug, "--json"]
    paths = json.loads(CliRunner().invoke(app, new).stdout)["files"]
    archive = zipped({f"my bot/{path}": (tmp_path / path).read_bytes() for path in paths})
    client = client_of(owner)
    for game in GAMES:
        fields = {"game": game, "name": "bot", "file": SimpleUploadedFile("bot.zip", archive)}
        assert client.post("/api/v1/bots", fields).json()["language"] == slug
        version = checked(Version.objects.latest("pk"))
        assert (version.status, version.reason, version.log) == ("active", "", "")
    assert '<span class="k' in client.get(version.get_absolute_url()).text

    seats = [Version.objects.get(bot__game=GAME).pk, active_version(rival).pk]
    ladder.deals = 5
    match = Match.objects.schedule(ladder, seats, queue=Queue.LADDERS, ladder=ladder)
    work_on(Match, match.pk, lambda lease: play(lease, lambda _: None))
    match.refresh_from_db()
    assert match.is_done
    assert [seat.faults for seat in match.seats.all()] == [{}, {}]
    assert Build.objects.count() == bool(languages()[slug].build)
