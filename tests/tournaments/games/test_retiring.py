import pytest
from django.core.exceptions import ValidationError

from tests.support.cast import active_version, ladder_match
from tests.tournaments.brackets.playing import run
from tests.tournaments.games.counting import HTML, SLUG, played_match
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.games.known import known_game
from tournaments.ladders.models import Ladder
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match
from tournaments.operations.games import bring_back_game, retire_game, take_in_games

pytestmark = [pytest.mark.usefixtures("counting"), pytest.mark.sqlite_only]

RETIRED = "The staff have retired Count Up."


def test_the_page_asks_first_and_a_second_press_is_told(staff, client_of):
    client, address = client_of(staff), f"/games/{SLUG}/retire/"
    assert "Retire Count Up?" in client.post(address).text
    assert known_game(SLUG).is_open
    client.post(address, {"confirmed": "yes"})
    again = client.post(address, {"confirmed": "yes"}, follow=True)
    assert "Count Up is retired already." in again.text
    take_in_games()
    assert not known_game(SLUG).is_open
    assert client.post(f"/api/v1/games/{SLUG}/bring-back").json()["retired"] is False


def test_nothing_new_begins(staff, client_of):
    client = client_of(staff)
    active_version(staff, game=SLUG)
    assert client.post(f"/api/v1/games/{SLUG}/retire").json()["retired"] is True
    asked = {
        "ladders": {"slug": "new"},
        "tournaments": {"name": "New"},
        "challenges": {"bot": "bot", "rival": "house:random"},
        "tables": {"bots": ["house:random"]},
    }
    for route, body in asked.items():
        answer = client.post(f"/api/v1/{route}", {"game": SLUG, **body}, "application/json")
        assert RETIRED in answer.json()["detail"], route
    with pytest.raises(ValidationError, match=RETIRED):
        active_version(staff, game=SLUG)
    assert RETIRED in client.post("/editor/", {"game": SLUG, "name": "a", "code": "1"}).text
    assert RETIRED in client.get(f"/play/?game={SLUG}", headers=HTML).text


def test_it_leaves_the_front_pages_and_its_results_stay(owner, rival, client_of):
    client, match = client_of(owner), played_match(owner, rival)
    front = ["/", "/ladders/", "/play/", "/upload/", "/docs/", "/api/v1/games"]
    assert [path for path in front if "Count Up" not in client.get(path).text] == []
    retire_game(SLUG)
    assert [path for path in front if "Count Up" in client.get(path).text] == []
    for path in "/games/", "/api/v1/games?past=true", f"/docs/games/{SLUG}.md":
        assert "Count Up" in client.get(path).text
    for words in RETIRED, "rival/":
        assert words in client.get(f"/ladders/{SLUG}/").text
    assert client.get(f"/matches/{match.pk}/games/0/0/frames.json").status_code == 200


def test_its_ladders_stop_until_it_is_back(owner, rival):
    versions = [active_version(player, game=SLUG) for player in (owner, rival)]
    ladder_match(Ladder.objects.get(slug=SLUG), *versions)
    retire_game(SLUG)
    top_up()
    assert not Match.objects.under_way().filter(game=SLUG).exists()
    bring_back_game(SLUG)
    top_up()
    assert Match.objects.under_way().filter(game=SLUG).exists()


def test_a_running_tournament_ends_but_no_other_starts(owner, rival, staff):
    bots = [str(active_version(player, game=SLUG).bot) for player in (owner, rival)]
    first, second = (create_from_values({"name": n, "game": SLUG}, bots, staff) for n in "ab")
    start(first, staff)
    retire_game(SLUG)
    assert run(first).status == "finished"
    with pytest.raises(ValidationError, match=RETIRED):
        start(second, staff)


def test_an_arena_with_every_game_retired_still_has_its_pages(staff, client_of):
    for slug in SLUG, "cheeky-monkey", "hungry-monkey":
        retire_game(slug)
    client = client_of(staff)
    for path in "/", "/ladders/", "/upload/", "/editor/", "/new-ladder/", "/tournaments/new/":
        assert client.get(path).status_code == 200, path
    assert "no game to play" in client.get("/play/", headers=HTML).text
