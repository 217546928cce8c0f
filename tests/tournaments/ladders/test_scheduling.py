from collections import Counter

import pytest
from django.db.models import F

from tests.support.cast import GAME, active_version, ladder_match
from tests.support.hosts import a_host, rewritten
from tests.support.threads import all_at_once
from tests.tournaments.ladders.driving import play, seated, tend, work
from tournaments.jobs.leases import claim
from tournaments.jobs.models import JobStatus
from tournaments.jobs.shares import charge
from tournaments.ladders.fields import REST
from tournaments.ladders.models import Ladder
from tournaments.ladders.roster import RECENTLY, update_rosters
from tournaments.ladders.scheduling import SPARE_MATCHES, top_up
from tournaments.ladders.tasks import tend_ladders
from tournaments.ladders.workload import MOST_SET_ASIDE
from tournaments.matches.models import Match
from tournaments.submissions.models import Version

OTHER_GAME = "hungry-monkey"
AT_ONCE = 1 + SPARE_MATCHES  # quick matches, for one worker


def waiting():
    return Match.objects.filter(status=JobStatus.WAITING, attempts=0)


def draws(rng, rounds):
    """The matches that the scheduler chooses, again and again, from the same state."""
    for _ in range(rounds):
        top_up(rng)
        yield from waiting()
        waiting().cancel()


def polishing(ladder, pace=0.003):
    """Its versions are ranked, and level, so their order is never sure."""
    update_rosters()
    ladder.ratings.update(imprecise=False, error=10, games=1000, pace=pace)


def test_two_schedulers_fill_the_queue_once(transactional_db, ladder, entrants):
    entrants(2)
    update_rosters()
    all_at_once(lambda _: top_up(), range(4))
    assert Match.objects.count() == AT_ONCE


def test_one_players_bots_never_meet_and_house_bots_fill_the_table(ladder, owner, request, rng):
    active_version(owner, "one"), active_version(owner, "two")
    tend_ladders()
    assert not Match.objects.exists()
    request.getfixturevalue("greedy")
    update_rosters()
    matches = list(draws(rng, 1))
    assert {match.seats.filter(version__bot__owner=owner).count() for match in matches} == {1}
    assert {match.seats.count() for match in matches} == {2, 4}


def test_a_settled_ladder_costs_seven_queries_and_wakes_on_an_upload(
    long_ladder, owner, greedy, rng, django_assert_num_queries
):
    version = active_version(owner)
    assert len(work(rng, {version.pk: 1700})) < 10
    assert long_ladder.row.get().is_idle
    Version.objects.update(activated_at=F("activated_at") - RECENTLY)
    with django_assert_num_queries(7):
        tend_ladders()
    upload = active_version(owner)
    tend_ladders()
    assert upload in seated(waiting().first())


def test_an_uploads_first_matches_go_before_all_else(ladder, greedy, entrants, owner, rng):
    entrants(3, OTHER_GAME)
    polishing(Ladder.objects.get(slug=OTHER_GAME))
    upload = active_version(owner)
    tend(rng)
    first, second = Match.objects.order_by("pk")[:2]
    assert (first.ladder.slug, second.ladder.slug) == (GAME, f"{GAME}-4")
    assert upload in seated(first)


def test_in_a_new_arena_an_author_goes_before_the_house(ladder, greedy, owner, rng):
    for name in ("random", "expert"):
        active_version(greedy.bot.owner, name)
    tend(rng)
    upload = active_version(owner)
    update_rosters()
    waiting().cancel()
    upload.ratings.update(games=100, error=20)
    matches = [match for match in draws(rng, 15) if match.ladder == ladder]
    assert sum(upload in seated(match) for match in matches) > 45 / 3


def test_a_new_version_goes_before_polishing_until_its_owner_has_had_too_much(
    greedy, entrants, owner, rng
):
    own = Ladder.objects.create(slug=GAME, game=GAME)
    other = Ladder.objects.create(slug="other", game=OTHER_GAME)
    entrants(4, OTHER_GAME)
    polishing(other)
    play(own, [active_version(owner), greedy], rng)
    assert {match.payer for match in draws(rng, 3)} == {owner.pk}
    charge(owner.pk, 1500)
    payers = {match.payer for match in draws(rng, 3)}
    assert payers
    assert owner.pk not in payers


def test_a_stream_of_uploads_starves_nobody_and_seats_are_even(ladder, entrants, owner, rng):
    Ladder.objects.exclude(pk=ladder.pk).delete()
    regulars = entrants(4)
    polishing(ladder)
    matches = []
    for _ in range(12):
        active_version(owner)
        update_rosters()
        matches += draws(rng, 4)
    tables = [[version.bot.owner for version in seated(match)] for match in matches]
    seats = Counter(player for table in tables for player in table)
    assert min(seats[version.bot.owner] for version in regulars) > len(tables) / 12
    assert sum(table[0] == owner for table in tables) / seats[owner] == pytest.approx(0.5, abs=0.2)


def test_the_queue_has_a_quick_match_for_each_worker_and_some_to_spare(long_ladder, entrants, rng):
    entrants(4)
    update_rosters()
    long_ladder.row.update(deals=25)
    a_host(matches_at_once=32, python=[])
    top_up(rng)
    assert waiting().count() == 32 + SPARE_MATCHES
    for match in waiting()[:32]:
        claim(Match, match.pk)
    top_up(rng)
    assert waiting().count() == SPARE_MATCHES


def test_failing_matches_neither_block_the_queue_nor_flood_it(ladder, entrants, rng):
    entrants(2)
    update_rosters()
    for _ in range(12):
        top_up(rng)
        waiting().update(attempts=1)
    assert MOST_SET_ASIDE < Match.objects.count() <= MOST_SET_ASIDE + AT_ONCE


def test_a_bot_that_no_host_can_run_holds_up_nobody(ladder, entrants, rng):
    rusty, first, second = entrants(3)
    rewritten(rusty, "rust")
    stranded = [ladder_match(ladder, rusty, first).pk for _ in range(AT_ONCE)]
    a_host(python=[])
    tend(rng)
    tables = [set(seated(match)) for match in waiting().exclude(pk__in=stranded)]
    assert tables == [{first, second}] * AT_ONCE


def test_a_ladder_that_waits_for_a_host_resumes_when_it_joins(ladder, entrants, rng):
    rewritten(entrants(2)[0], "rust")
    a_host(python=[])
    tend(rng)
    assert not Match.objects.exists()
    a_host(python=[], rust=[])
    tend(rng)
    assert Match.objects.exists()


def test_bots_whose_match_fitted_in_no_memory_rest_and_then_play_again(ladder, entrants, rng):
    Ladder.objects.exclude(pk=ladder.pk).update(status="paused")
    large, small, *others = entrants(4)
    parked = ladder_match(ladder, large, small)
    Match.objects.update(status=JobStatus.PARKED, memory_needed_mb=900)
    tend(rng)
    assert {version for match in waiting() for version in seated(match)} == set(others)
    waiting().cancel()
    Match.objects.filter(pk=parked.pk).update(due_at=F("due_at") - 2 * REST)
    assert large in {version for match in draws(rng, 3) for version in seated(match)}
