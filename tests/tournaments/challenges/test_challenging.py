from django.core.exceptions import ValidationError

from tests.support.cast import GAME, active_version
from tests.support.threads import all_at_once
from tournaments.challenges.challenging import challenge
from tournaments.challenges.tasks import play_challenge
from tournaments.ladders.models import RatedMatch, Rating
from tournaments.ladders.roster import update_rosters
from tournaments.matches.models import Match


def test_a_challenge_from_the_bot_page_is_played_and_counts_for_nothing(
    owner, rival, ladder, client_of
):
    own, theirs = active_version(owner, code="raise SystemExit"), active_version(rival)
    update_rosters()
    before = list(Rating.objects.order_by("pk").values())
    client, address = client_of(owner), f"{theirs.bot.get_absolute_url()}challenge/"
    assert address in client.get(theirs.bot.get_absolute_url()).text
    response = client.post(address, {"own": own.pk})
    match = Match.objects.get()
    assert response.url == match.get_absolute_url()

    play_challenge(match.pk)
    assert [seat.score for seat in match.seats.all()] == [0, 1]
    assert list(Rating.objects.order_by("pk").values()) == before
    assert not RatedMatch.objects.exists()
    assert "crash" in client.get(response.url).text


def test_ones_own_bot_is_by_default_played_against_its_last_version(owner, client_of):
    _, previous, active = (active_version(owner) for _ in range(3))
    form = client_of(owner).get(f"{active.bot.get_absolute_url()}challenge/").context["form"]
    assert (form["own"].value(), form["rival"].value()) == (active.pk, previous.pk)


def test_a_player_without_a_bot_is_led_to_the_editor(owner, rival, client_of):
    address = f"{active_version(rival).bot.get_absolute_url()}challenge/"
    assert f"/editor/?game={GAME}" in client_of(owner).get(address).text


def test_challenges_at_the_same_moment_do_not_pass_the_quota(transactional_db, owner, settings):
    settings.CHALLENGES_PER_HOUR = 2
    version = active_version(owner)

    def refusal(_):
        try:
            challenge(owner, version, version)
        except ValidationError as error:
            return error.code

    assert list(filter(None, all_at_once(refusal, range(6)))) == ["rate"] * 4
    assert Match.objects.count() == 2
