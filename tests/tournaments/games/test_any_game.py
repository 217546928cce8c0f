"""A game with only its settings and rules, and no table for two."""

import gzip

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command

from engine.proof import verify_tournament
from tests.support.cast import active_version, program
from tests.tournaments.brackets.playing import advance_all, waiting
from tests.tournaments.games.counting import SLUG, files, work_off_checks
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.brackets.tasks import play_tournament_match
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import update_rosters
from tournaments.ladders.scheduling import top_up
from tournaments.matches.models import Match
from tournaments.operations.games import take_in_games
from tournaments.players.models import Player
from tournaments.submissions.tasks import check_submission
from tournaments.submissions.uploads import submit

pytestmark = pytest.mark.sqlite_only

MANIFEST = "seats = [3, 5]\nladders = [3, 5]\nmove_ms = 70\ndeals = 2"


@pytest.fixture(autouse=True)
def game(restart):
    restart(MANIFEST)
    work_off_checks()


def post(client, route, **body):
    return client.post(f"/api/v1/{route}", {"game": SLUG, **body}, "application/json")


def test_its_first_ladders_have_its_sizes_clock_and_anchor():
    terms = Ladder.objects.values_list("slug", "table_size", "move_ms", "deals", "anchor")
    assert list(terms) == [
        ("cheeky-monkey", 2, 20, 25, "greedy"),
        ("cheeky-monkey-4", 4, 20, 25, "greedy"),
        ("counting", 3, 70, 2, "random"),
        ("counting-5", 5, 70, 2, "random"),
        ("hungry-monkey", 2, 20, 25, "greedy"),
        ("hungry-monkey-4", 4, 20, 25, "greedy"),
    ]
    call_command("makemigrations", "--check", "--dry-run")


def test_a_first_ladder_makes_way_for_one_that_has_its_name(add_game):
    add_game("counting-5", files())
    take_in_games()
    assert Ladder.objects.get(game="counting-5").slug == "counting-5_2"


def test_an_upload_is_checked_and_seated_at_sizes_that_it_allows(owner):
    version = submit(owner, SLUG, "bot", program())
    check_submission(version.submissions.get().pk)
    version.refresh_from_db()
    assert version.status == "active"
    update_rosters()
    top_up()
    assert {match.seats.count() for match in Match.objects.filter(game=SLUG)} & {3, 5}
    anchor = Ladder.objects.get(slug=SLUG).ratings.get(margin=0)
    assert (str(anchor.version.bot), anchor.elo) == ("house:random", 1500)


@pytest.mark.parametrize("route", ["ladders", "tournaments"])
def test_staff_get_its_defaults_and_only_its_sizes(route, client_of, staff):
    client, named = client_of(staff), {"slug": "spring", "name": "New"}
    refused = post(client, route, table_size=4, **named)
    assert refused.json() == {"detail": "table_size: Count Up is for 3 or 5 seats, not 4."}
    made = post(client, route, **named).json()
    assert (made["table_size"], made["move_ms"], made["deals"]) == (3, 70, 2)


def test_double_elimination_is_refused_in_words(staff):
    with pytest.raises(ValidationError, match="tables of 2, but Count Up is for 3 or 5 seats"):
        create_from_values({"name": "Cup", "game": SLUG, "format": "double-elimination"}, [], staff)


def test_the_house_fills_up_a_tournaments_short_tables(staff, client):
    players = [Player.objects.create_user(name) for name in "ab"]
    bots = [str(active_version(player, game=SLUG).bot) for player in players]
    cup = create_from_values({"name": "Cup", "game": SLUG}, bots, staff)
    start(cup, staff)
    advance_all()
    [match] = waiting(cup)
    play_tournament_match(match.pk)
    advance_all()
    assert str(match.seats.last().version.bot) == "house:random"
    shown = client.get("/api/v1/tournaments/cup").json()
    assert (shown["status"], len(shown["standings"])) == ("finished", 2)
    assert client.get(cup.get_absolute_url()).status_code == 200
    download = gzip.decompress(client.get("/tournaments/cup/tournament.jsonl.gz").getvalue())
    verdict = verify_tournament(download.splitlines())
    assert (verdict.matches, verdict.bad) == (1, [])


def test_the_house_takes_the_spare_seat_of_a_challenge(owner, rival, client_of):
    for player in owner, rival:
        active_version(player, game=SLUG)
    match = post(client_of(owner), "challenges", bot="bot", rival="rival/bot").json()
    assert [seat["bot"] for seat in match["seats"]] == ["owner/bot", "rival/bot", "house:random"]


def test_a_person_sits_only_at_its_sizes(owner, client_of):
    answers = [post(client_of(owner), "tables", bots=["house:random"] * n) for n in (1, 2, 3, 4)]
    assert [answer.status_code for answer in answers] == [422, 201, 422, 201]
    assert "for 3 or 5 seats, not 2" in answers[0].json()["detail"]


def test_the_home_page_shows_the_leaders_of_the_busiest_games(add_game, owner, client):
    for number in range(9):
        add_game(f"game-{number}", files())
    take_in_games()
    active_version(owner, game="game-7")
    home = client.get("/").context
    assert home["showcases"][0].game.slug == "game-7"
    assert len(home["more_games"]) == 8
