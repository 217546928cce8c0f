import pytest

from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.tournaments.ladders.driving import board, play, tend, words, work
from tournaments.ladders import corrections
from tournaments.ladders.forms import LadderForm
from tournaments.ladders.lifecycle import close_ladder, open_first_ladders, pause_ladder
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match

JSON = {"content_type": "application/json"}


def test_each_game_starts_with_a_ladder_for_two_seats_and_one_for_four(ladder):
    open_first_ladders()
    assert list(Ladder.objects.values_list("slug", "table_size")) == [
        ("cheeky-monkey", 2),
        ("cheeky-monkey-4", 4),
        ("hungry-monkey", 2),
        ("hungry-monkey-4", 4),
    ]


def test_staff_open_a_ladder_and_every_active_bot_is_on_it(owner, staff, client_of):
    active_version(owner)
    fields = {field.name: field.value() or "" for field in LadderForm()}
    fields |= {"slug": "spring", "name": "Spring league", "game": GAME, "table_size": 3}
    page = words(client_of(staff).post("/new-ladder/", fields, follow=True))
    assert "Spring league Cheeky Monkey at 3 seats. Up to 75 games a match" in page
    assert "owner/bot" in page
    assert "already exists" in client_of(staff).post("/new-ladder/", fields).text


@pytest.mark.parametrize(
    "wrong", [{"slug": "no spaces"}, {"game": "chess"}, {"table_size": 7}, {"deals": 0}]
)
def test_the_api_opens_a_ladder_only_on_good_terms(staff, client_of, wrong):
    api, terms = client_of(staff), {"slug": "spring", "game": GAME}
    assert api.post("/api/v1/ladders", terms | wrong, **JSON).status_code == 422
    assert api.post("/api/v1/ladders", terms, **JSON).json()["deals"] == 25


def test_a_paused_ladder_starts_no_match_until_it_is_resumed(
    long_ladder, entrants, staff, client_of, rng
):
    entrants(2)
    tend(rng)
    browser = client_of(staff)
    assert "Paused by an organiser" in browser.post("/ladders/long/pause/", follow=True).text
    assert "is paused, not open" in browser.post("/ladders/long/pause/", follow=True).text
    entrants(1)
    tend(rng)
    assert not Match.objects.under_way().exists()
    assert len(board(long_ladder)) == 3
    assert browser.post("/api/v1/ladders/long/resume").json()["status"] == "open"
    tend(rng)
    assert Match.objects.under_way().exists()


def test_the_final_table_comes_from_fresh_games_and_is_kept(
    long_ladder, owner, rival, greedy, staff, client_of, rng
):
    lucky, strong = active_version(owner), active_version(rival)
    finish(ladder_match(long_ladder, lucky, greedy), 990)
    tend(rng)
    client_of(staff).post("/ladders/long/close/", {"games": 2000})
    assert not Match.objects.under_way().exists()
    active_version(owner), active_version(owner, "late")

    played = work(rng, {lucky.pk: 1400, strong.pk: 1600})
    table = board(long_ladder)
    assert [(version, entry.rank) for version, entry in table.items()] == [
        (strong, 1),
        (greedy, 2),
        (lucky, 3),
    ]
    assert sum(entry.rating.matches for entry in table.values()) == 2 * len(played) == 6
    assert "Final table." in words(client_of(staff).get("/ladders/long/"))

    active_version(rival)
    assert work(rng) == []
    assert board(long_ladder) == table


def test_a_final_that_is_cut_short_ranks_all_who_played(ladder, entrants, staff, client_of, rng):
    Ladder.objects.exclude(pk=ladder.pk).delete()
    elos = {version.pk: 500 * number for number, version in enumerate(entrants(3))}
    api = client_of(staff)
    assert "100 to 100,000" in api.post(f"/api/v1/ladders/{GAME}/close?games=1").text
    api.post(f"/api/v1/ladders/{GAME}/close")
    work(rng, elos, most=1)
    api.post(f"/api/v1/ladders/{GAME}/end-final")
    assert work(rng) == []
    answer = api.get(f"/api/v1/ladders/{GAME}").json()
    assert answer["ladder"]["status"] == "closed"
    ranks = {entry["rank"]: entry["matches"] for entry in answer["entries"]}
    assert ranks == {1: 1, 2: 1, None: 0}
    assert "is closed" in api.post(f"/api/v1/ladders/{GAME}/close").text


def test_a_cheat_can_be_taken_out_of_a_final_table(long_ladder, owner, rival, greedy, staff, rng):
    cheat, honest = active_version(owner), active_version(rival)
    play(long_ladder, [cheat, greedy], rng)
    pause_ladder(long_ladder)
    close_ladder(long_ladder)
    work(rng, {cheat.pk: 1700, honest.pk: 1600})
    before = board(long_ladder)
    verdict = corrections.disqualify(owner, "Cheating.", staff)
    assert [entry.rank for entry in board(long_ladder).values()] == [1, 2]
    assert board(long_ladder)[honest].rating.games == long_ladder.pairs.get().games
    corrections.undo_disqualification(verdict)
    assert board(long_ladder)[cheat].rating.standing() == before[cheat].rating.standing()
