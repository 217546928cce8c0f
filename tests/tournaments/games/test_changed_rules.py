import gzip

import pytest

from engine.proof import verify_tournament
from engine.records import MissingGameError
from tests.support.cast import active_version
from tests.tournaments.brackets.playing import advance_all, waiting
from tests.tournaments.games.counting import HTML, SLUG, played_match
from tournaments.brackets.running.controls import blocking_jobs
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.brackets.tasks import play_tournament_match
from tournaments.games import samples
from tournaments.games.known import known_game
from tournaments.jobs.toolchains import report_languages
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import update_rosters
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match
from tournaments.tables.playing import open_table

pytestmark = [pytest.mark.usefixtures("counting"), pytest.mark.sqlite_only]

CHANGED = "The rules of Count Up have changed."


def ladders():
    return {ladder.slug: ladder.why_stopped for ladder in Ladder.objects.filter(game=SLUG)}


@pytest.mark.parametrize(
    ("manifest", "edits"),
    [
        ("", {"comment": True}),
        ("", {"order": ('["1", "2"]', '["2", "1"]')}),
        ("", {"view": ('{"count":', '{"goal": GOAL, "count":')}),
        ("seats = [2, 3]\nmove_cap = 99", {}),
    ],
)
def test_files_that_play_the_same_keep_the_ladder(manifest, edits, restart, client):
    game = restart(manifest, **edits)
    assert (ladders(), known_game(SLUG).digest) == ({SLUG: ""}, game.digest)
    assert "files changed on" in client.get(f"/ladders/{SLUG}/").text


def test_a_table_size_that_goes_stops_only_its_own_ladder(restart):
    restart("seats = [2, 3]")
    Ladder.objects.create(slug="three", game=SLUG, table_size=3)
    restart("seats = 3")
    assert ladders() == {SLUG: "Count Up is no longer played at 2 seats.", "three": ""}


def test_other_play_gets_new_ladders_and_the_old_files_undo_that(restart, owner, rival, client):
    match = played_match(owner, rival)
    replay = f"/matches/{match.pk}/games/0/0/"
    restart(goal=True)
    assert ladders() == {SLUG: CHANGED, "counting-e2": ""}
    newcomer = active_version(owner, "newcomer", game=SLUG)
    update_rosters()
    top_up()
    booked = Match.objects.under_way().filter(game=SLUG)
    assert set(booked.values_list("ladder__slug", "game_edition")) == {("counting-e2", 2)}
    assert not match.ladder.ratings.filter(version=newcomer).exists()
    for path in match.get_absolute_url(), replay, f"{replay}frames.json", f"/ladders/{SLUG}/":
        assert CHANGED in client.get(path, headers=HTML).text, path

    restart(comment=True)
    update_rosters()
    assert ladders() == {SLUG: "", "counting-e2": CHANGED}
    assert not booked.exists()
    assert match.ladder.ratings.filter(version=newcomer).exists()
    assert client.get(f"{replay}frames.json").status_code == 200


def test_a_change_that_the_samples_miss_still_shows_no_wrong_game(
    restart, owner, rival, client_of, monkeypatch
):
    client, match = client_of(owner), played_match(owner, rival)
    table = open_table(owner, SLUG, [active_version(rival, game=SLUG)], first=True)
    table.row.update(actions=["2"], moves=1)
    monkeypatch.setattr(samples, "MOST_GAMES", 0)
    restart(actions=('["1", "2"]', '["3"]'))
    assert known_game(SLUG).edition == 1
    for path in f"/matches/{match.pk}/games/0/0/frames.json", table.get_absolute_url():
        assert CHANGED in client.get(path).text


def test_a_persons_games_wait_or_keep_their_record(restart, owner, rival, client_of):
    client, opponents = client_of(owner), [active_version(rival, game=SLUG)]
    unfinished, finished = (open_table(owner, SLUG, opponents, first=True) for _ in range(2))
    state = finished.state()
    for action in "221":
        state.apply(action)
    finished.advance(state, [])
    record = client.get(f"/api/v1/tables/{finished.pk}/record").content
    restart(goal=True)
    assert client.get(f"/api/v1/tables/{finished.pk}/record").content == record
    assert "you came 1st of 2" in client.get(finished.get_absolute_url()).text
    assert "cannot go on" in client.get(unfinished.get_absolute_url()).text
    move = client.post(f"/play/{unfinished.pk}/moves", {"since": 1, "action": "1"})
    assert (move.status_code, move.json()) == (409, {"detail": CHANGED})
    assert client.delete(f"/api/v1/tables/{unfinished.pk}").status_code == 204


def test_a_running_tournament_waits_for_its_own_rules(restart, owner, rival, staff, client):
    bots = [str(active_version(player, game=SLUG).bot) for player in (owner, rival)]
    values = {"game": SLUG, "deals": 1, "format": "swiss"}
    running, coming = (create_from_values({"name": n, **values}, bots, staff) for n in "ab")
    start(running, staff)
    advance_all()
    [match] = waiting(running)
    restart(goal=True)
    report_languages()
    play_tournament_match(match.pk)
    assert [each.attempts for each in waiting(running)] == [0]
    assert "rules of Count Up that the server no longer has" in blocking_jobs(running)[0]
    assert f"{CHANGED} So it waits" in client.get(running.get_absolute_url()).text
    start(coming, staff)
    assert coming.game_edition == 2

    restart(comment=True)
    play_tournament_match(match.pk)
    advance_all()
    running.refresh_from_db()
    assert running.status == "finished"


def test_a_download_is_not_called_wrong_by_other_rules(restart, owner, rival, staff, client):
    bots = [str(active_version(player, game=SLUG).bot) for player in (owner, rival)]
    values = {"name": "cup", "game": SLUG, "deals": 1, "format": "swiss"}
    start(cup := create_from_values(values, bots, staff), staff)
    advance_all()
    play_tournament_match(waiting(cup)[0].pk)
    advance_all()
    restart(actions=('["1", "2"]', '["3"]'))
    download = client.get("/tournaments/cup/tournament.jsonl.gz").getvalue()
    lines = gzip.decompress(download).splitlines()
    with pytest.raises(MissingGameError, match="played with other rules"):
        verify_tournament(lines)
    restart(comment=True)
    assert verify_tournament(lines).bad == []
