from tests.support.cast import active_version
from tests.support.threads import all_at_once
from tournaments.ladders.lifecycle import open_first_ladders
from tournaments.ladders.models import Ladder
from tournaments.ladders.scheduling import MOST_WAITING
from tournaments.ladders.tasks import tend_ladders
from tournaments.matches.models import Match
from tournaments.players.accounts import house_player


def test_each_game_starts_with_a_ladder_for_two_seats_and_one_for_four(ladder):
    open_first_ladders()
    assert list(Ladder.objects.values_list("slug", "table_size")) == [
        ("cheeky-monkey", 2),
        ("cheeky-monkey-4", 4),
        ("hungry-monkey", 2),
        ("hungry-monkey-4", 4),
    ]


def test_two_schedulers_fill_a_ladder_once(transactional_db, ladder, owner, rival):
    active_version(owner), active_version(rival)
    all_at_once(lambda _: tend_ladders(), range(4))
    assert ladder.matches.count() == MOST_WAITING


def test_one_players_bots_never_meet_and_house_bots_fill_the_table(ladder, owner):
    active_version(owner, "one"), active_version(owner, "two")
    tend_ladders()
    assert not Match.objects.exists()
    active_version(house_player(), "greedy")
    tend_ladders()
    matches = Match.objects.all()
    assert {match.seats.count() for match in matches} == {2, 4}
    assert {match.seats.filter(version__bot__owner=owner).count() for match in matches} == {1}
