import pytest

from tests.support.cast import GAME, active_version
from tests.tournaments.ladders.driving import board, play, seated, tend, words, work
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match

pytestmark = pytest.mark.sqlite_only

CODE = "# it crashes"


@pytest.fixture
def crasher(four_seats, owner, greedy, rng):
    """Paused at four seats."""
    version = active_version(owner, code=CODE)
    for _ in range(5):
        play(four_seats, [version, greedy, greedy, greedy], rng, crashes={version.pk: 12})
    return version


def test_a_bot_that_always_crashes_is_paused_and_its_owner_is_told(
    owner, greedy, rng, client, client_of
):
    ladder = Ladder.objects.create(slug="two", game=GAME)
    version = active_version(owner)
    played = work(rng, {version.pk: 0}, crashes={version.pk: 50})
    assert 5 <= len(played) <= 7  # some were already waiting
    entry = board(ladder)[version]
    assert (entry.rank, entry.rating.status, entry.rating.fault_rate) == (None, "paused", 1)
    page = words(client_of(owner).get(version.bot.get_absolute_url()))
    assert "Paused on Cheeky Monkey, 2 seats" in page
    assert "50 × crash" in page
    assert "Resume this version" in page
    assert "Resume" not in words(client.get(version.bot.get_absolute_url()))


def test_a_bot_that_faults_only_at_four_seats_is_paused_only_there(crasher, rng):
    two_seats = Ladder.objects.create(slug="two", game=GAME)
    tend(rng)
    assert {match.ladder for match in Match.objects.under_way()} == {two_seats}
    assert board(two_seats)[crasher].rating.status == "provisional"


def test_rare_faults_and_one_bad_spell_do_not_pause(ladder, owner, greedy, rng):
    version = active_version(owner)
    for crashes in [50] * 4 + [4] * 5 + [50]:
        play(ladder, [version, greedy], rng, crashes={version.pk: crashes, greedy.pk: 50})
    assert ladder.ratings.playing().count() == 2


def test_a_new_version_plays_but_a_copy_stays_paused(crasher, four_seats, owner):
    copy, mended = active_version(owner, "copy", CODE), active_version(owner)
    entries = board(four_seats)
    assert (entries[copy].rating.paused, entries[mended].rating.paused) == (True, False)


@pytest.mark.parametrize("address", ["/{}/resume/", "/api/v1/{}/resume"])
def test_its_owner_resumes_it_and_the_ladder_wakes(
    crasher, four_seats, owner, rival, client_of, rng, address
):
    tend(rng)
    assert four_seats.row.get().is_idle
    address = address.format(f"bots/{GAME}/owner/bot")
    assert client_of(rival).post(address).status_code == 403
    client_of(owner).post(address)
    tend(rng)
    assert crasher in seated(Match.objects.under_way().first())
