import pytest

from tests.support.cast import STARTER, active_version, finish, ladder_match
from tests.tournaments.matches.talker import MARKUP, TALKER
from tests.tournaments.matches.test_playing import CRASHES
from tournaments.cli.record_files import read_game
from tournaments.ladders.tasks import play_ladder_match
from tournaments.matches.addresses import fault_address
from tournaments.matches.models import Match, Records, SeatLog
from tournaments.matches.packing import GameSummary, PackedRecords

pytestmark = pytest.mark.sqlite_only


def addresses(match):
    page = match.get_absolute_url()
    return [f"{page}games/3/1/", f"{page}games/3/1/frames.json", f"{page}records.jsonl"]


def test_notes_logs_and_legal_actions_are_for_the_owner_and_staff_alone(
    play, owner, rival, staff, client, client_of
):
    match = play(own_code=TALKER)
    page, frames, download = addresses(match)
    for visitor, seats in (owner, {1}), (staff, {0, 1}), (rival, {0}), (None, set()):
        browser = client_of(visitor) if visitor else client
        for address in page, download:
            text = browser.get(address).getvalue().decode()
            assert ("noted" in text, "logged" in text) == (1 in seats, 1 in seats)
        assert MARKUP not in browser.get(page).text
        sent = browser.get(frames).json()["frames"]
        assert {frame["to_move"] for frame in sent if frame["legal"]} == seats


def test_the_download_has_each_note_at_its_action_as_arena_view_reads_it(play, owner, client_of):
    lines = (
        client_of(owner).get(addresses(play(own_code=TALKER))[-1]).getvalue().decode().splitlines()
    )
    assert len(lines) == 8
    for game in map(read_game, lines):
        assert game.annotations
        for at, annotation in game.annotations.items():
            assert annotation.note == f"noted {MARKUP}{game.record.actions[at]}"


def test_a_fault_links_to_its_move_where_its_owner_reads_why(play, owner, client, client_of):
    match = play(own_code=CRASHES)
    fault = SeatLog.objects.get(seat__match=match, seat__number=0).faults[-1]
    address = fault_address(match.pk, fault)
    assert address in client_of(owner).get(match.get_absolute_url()).text
    page, move = address.split("#move=")
    assert "crashes" in client.get(f"{page}frames.json").json()["frames"][int(move)]["notice"]
    assert "out of ideas" in client_of(owner).get(page).text
    assert "out of ideas" not in client.get(page).text


def test_what_is_no_longer_kept_is_said_to_be_so(play, owner, client, client_of):
    match = play(own_code=TALKER)
    own_pages = [match.get_absolute_url(), addresses(match)[0]]
    assert "no longer kept" not in client_of(owner).get(own_pages[0]).text
    SeatLog.objects.all().delete()
    for address in own_pages:
        assert "no longer kept" in client_of(owner).get(address).text
        assert "no longer kept" not in client.get(address).text
    Records.objects.all().delete()
    for address in [own_pages[0], *addresses(match), f"/api/v1/matches/{match.pk}/records"]:
        assert "no longer kept" in client.get(address).text


def test_the_games_of_a_held_match_are_hidden(play, owner, staff, client_of):
    match = play()
    Match.objects.update(held=True)
    for address in addresses(match):
        assert [client_of(who).get(address).status_code for who in (owner, staff)] == [404, 200]


def test_a_strange_address_is_no_server_error(play, client):
    page = play().get_absolute_url()
    for rest, status in {
        "games/4/0/": 404,
        "games/0/2/": 404,
        f"games/{10**30}/0/frames.json": 404,
        "games/0/0/frames.json?seat=2": 400,
        "games/0/0/frames.json?seat=²": 400,
        "?show=x&page=-1&follow=Z": 200,
        "?show=faults": 200,
    }.items():
        assert client.get(page + rest).status_code == status, rest


@pytest.mark.parametrize(("query", "squares"), [("", 200), ("?show=differed&page=2", 50)])
def test_a_long_match_is_shown_a_page_at_a_time(
    ladder, owner, rival, client, monkeypatch, query, squares
):
    match = finish(ladder_match(ladder, active_version(owner), active_version(rival)), 30)
    outcomes = [
        GameSummary(deal, leg, [2, 1] if leg and deal % 8 == 0 else [1, 2], 5, [])
        for deal in range(1000)
        for leg in range(2)
    ]
    Records.objects.create(match=match, packed=PackedRecords.of([]).encode())
    monkeypatch.setattr(PackedRecords, "outcomes", lambda _: outcomes)
    page = client.get(match.get_absolute_url() + query).text
    assert "125 of 1,000" in page
    assert page.count('class="square') == squares


def test_staff_can_void_a_match_from_its_page(play, owner, staff, client_of):
    page = play().get_absolute_url()
    assert "Void this match" in client_of(staff).get(page).text
    assert "Void this match" not in client_of(owner).get(page).text


def test_the_starters_tip_leaves_a_log_in_every_replay(ladder, owner, rival, client_of):
    code = STARTER.read_text().replace("    return ", "    print(view)\n    return ")
    match = ladder_match(ladder, active_version(owner, code=code), active_version(rival))
    play_ladder_match(match.pk)
    games = list(map(read_game, client_of(owner).get(addresses(match)[-1]).getvalue().splitlines()))
    assert len(games) == 50
    for game in games:
        assert game.annotations
        assert all(said.log and not said.cut for said in game.annotations.values())
