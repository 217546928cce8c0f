"""A cancelled match frees its worker without waiting for the game to end."""

from datetime import timedelta

import psutil
import pytest

from engine.referee import connection
from tests.engine.referee.cast import bot
from tests.support.cast import active_version, ladder_match
from tournaments.jobs import leases
from tournaments.ladders.tasks import play_ladder_match
from tournaments.matches.models import Match, Records

# None gets to its reply before the cancellation is seen, and each ends by itself if it is not.
STALLING = ["spin(20_000)", "time.sleep(20)"]


@pytest.mark.parametrize("stall", STALLING)
def test_a_match_is_called_off_in_the_middle_of_a_move(
    transactional_db, ladder, owner, rival, monkeypatch, stall
):
    monkeypatch.setattr(leases, "LEASE_TIME", timedelta(seconds=1))
    ladder.deals, ladder.reserve_ms = 1, 60_000
    code = bot(f"if turns == 1: log('stalling'); {stall}").program.files["main.py"].decode()
    versions = [active_version(player, code=code) for player in (owner, rival)]
    match = ladder_match(ladder, *versions)
    drain, read, replies = connection.Connection.drain_log, connection.Connection._read_reply, []

    def cancel_once_it_stalls(self):
        drain(self)
        if self._log.written:
            Match.objects.filter(pk=match.pk).cancel()

    monkeypatch.setattr(connection.Connection, "drain_log", cancel_once_it_stalls)
    monkeypatch.setattr(
        connection.Connection, "_read_reply", lambda *words: replies.append(1) or read(*words)
    )
    play_ladder_match(match.pk)

    match.refresh_from_db()
    assert (match.status, match.error, replies) == ("cancelled", "", [])
    assert not Records.objects.exists()
    assert "bwrap" not in [child.name() for child in psutil.Process().children()]
