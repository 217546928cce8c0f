"""Stored matches of three seats, with an order for each deal or, from older releases, just one."""

from contextlib import nullcontext

import pytest

from tests.engine.referee.cast import as_released
from tests.support.cast import active_version, ladder_match
from tests.tournaments.matches.talker import TALKER
from tournaments.cli.record_files import read_game
from tournaments.ladders.tasks import play_ladder_match


@pytest.mark.parametrize("is_older", [False, True])
def test_pages_put_each_bot_and_its_notes_in_the_seat_that_it_had(
    ladder, owner, rival, staff, client_of, is_older
):
    ladder.deals, ladder.table_size = 2, 3
    versions = active_version(rival), active_version(owner, code=TALKER), active_version(staff)
    match = ladder_match(ladder, *versions)
    with as_released() if is_older else nullcontext():
        play_ladder_match(match.pk)
    browser, page = client_of(owner), match.get_absolute_url()

    games = list(map(read_game, browser.get(f"{page}records.jsonl").getvalue().splitlines()))
    assert len({tuple(game.record.bots) for game in games}) == (3 if is_older else 6)
    deals = browser.get(page).context["deals"]
    for game in games:
        record = game.record
        assert list(map(str, deals[record.deal].cells[record.leg].seated)) == record.bots
        frames = browser.get(f"{page}games/{record.deal}/{record.leg}/frames.json").json()["frames"]
        own = {record.bots.index("owner/bot")}
        assert {frame["to_move"] for frame in frames if frame["legal"]} == own
        assert {frames[at]["to_move"] for at in game.annotations} == own
