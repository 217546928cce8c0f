"""A tournament whose tables of three were played before and after an upgrade."""

import json

import pytest

from engine.proof import verify_tournament
from tests.engine.referee.cast import as_released
from tests.tournaments.brackets.playing import advance_all, download, waiting
from tournaments.brackets.models import StoredTable
from tournaments.brackets.tasks import play_tournament_match


def test_old_and_new_seatings_verify_side_by_side_but_no_other_does(started, client):
    tournament = started(3, format="round-robin", table_size=3, repeats=2, deals=2)
    advance_all()
    with as_released():
        play_tournament_match(waiting(tournament)[0].pk)
    advance_all()
    play_tournament_match(waiting(tournament)[0].pk)
    advance_all()

    for table in StoredTable.objects.all():
        due = table.read()
        scores = dict(table.match.seats.values_list("bot__owner__username", "score"))
        by_entrant = [scores["abc"[seed - 1]] for seed in due.entrants]
        assert list(map(float, due.result.scores)) == pytest.approx(by_entrant)
    lines = [json.loads(line) for line in download(client, tournament)]
    games = [line for line in lines if "type" not in line]
    assert ["contenders" in game for game in games] == [False] * 6 + [True] * 6
    verdict = verify_tournament(map(json.dumps, lines))
    assert (verdict.ok, verdict.bad) == (12, [])

    # The last game's bots, put back in the first deal's order, with or without saying so.
    last, first_deal = games[-1], games[-2]
    last["bots"] = first_deal["bots"]
    for contenders in first_deal["contenders"], None:
        last["contenders"] = contenders
        assert "not in the order" in verify_tournament(map(json.dumps, lines)).bad[0].reason
