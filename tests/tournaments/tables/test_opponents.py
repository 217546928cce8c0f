from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from tests.support.cast import GAME, STARTER, active_version
from tests.tournaments.tables.test_playing import end_turn
from tournaments.challenges.challenging import challenge
from tournaments.ladders.corrections import disqualify
from tournaments.ladders.models import Ladder
from tournaments.tables.opponents import find_opponents, search
from tournaments.tables.tasks import run_table

NEEDS_TIME = """
import json, sys
for line in sys.stdin:
    turn = json.loads(line)
    if turn["type"] == "turn":
        assert turn["time_ms"] > 5000
        print(json.dumps({"action": turn["legal"][-1]}), flush=True)
"""


def test_neither_a_person_nor_a_bot_can_play_a_copy_of_a_disqualified_bot(owner, rival, staff):
    code = STARTER.read_text()
    banned, copy = (active_version(rival, name, code) for name in ("banned", "copy"))
    own = active_version(owner, code=code)
    disqualify(banned.bot, "Copied", staff)
    assert list(search(GAME, "")) == [own]
    for version in banned, copy:
        with pytest.raises(ValidationError, match="No bot named"):
            find_opponents(GAME, [str(version.bot)])
        with pytest.raises(ValidationError, match="is disqualified"):
            challenge(owner, own, version)


def test_a_game_takes_the_clock_of_an_open_ladder(new_table, ladder):
    Ladder.objects.update(status="closed")
    Ladder.objects.create(slug="spring", game=GAME, reserve_ms=9000)
    table = new_table(NEEDS_TIME)
    end_turn(table)
    run_table(table.pk)
    table.refresh_from_db()
    assert table.state().seat == table.seat
    assert table.faults == []


def test_a_games_pages_say_when_it_is_deleted(new_table, owner, client_of, settings):
    settings.RETENTION_DAYS = 9
    table, client = new_table(), client_of(owner)
    assert "deleted 9 days after its last move" in client.get(table.get_absolute_url()).text
    state = table.state()
    while not state.over:
        state.apply(state.legal_actions()[-1])
    table.advance(state, [])
    table.row.update(moved_at=(moved := timezone.now() - timedelta(days=2)))
    until = moved + timedelta(days=9)
    assert f"deleted after {until:%-d %B %Y}" in client.get(table.get_absolute_url()).text
    assert client.get("/api/v1/tables").json()["items"][0]["kept_until"][:10] == f"{until:%F}"
