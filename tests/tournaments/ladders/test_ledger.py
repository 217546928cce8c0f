from engine.rating.fit import fit
from engine.rating.tally import pair_tallies
from tests.support.cast import GAME, active_version, finish, finish_with, ladder_match
from tests.support.threads import all_at_once
from tests.tournaments.ladders.driving import board, play
from tournaments.ladders.ledger import rate_match, unrate_match
from tournaments.ladders.lifecycle import close_ladder
from tournaments.ladders.models import Ladder, RatedMatch, RatingChange
from tournaments.ladders.results import count_result
from tournaments.matches.models import Match


def tournament_match(ladder, *versions, first_wins=10):
    """Done, but not yet rated."""
    terms = Ladder(game=GAME, deals=7)
    ids = [version.pk for version in versions]
    match = Match.objects.schedule(terms, ids, queue="tournaments", ladder=ladder)
    return finish(match, first_wins, count=lambda _: None)


def test_a_match_moves_elo_at_once_and_leaves_a_ledger_row(ladder, owner, greedy):
    version = active_version(owner)
    match = finish(ladder_match(ladder, version, greedy), first_wins=35)
    rating = version.ratings.get()
    change = match.rating_changes.get(rating=rating)
    assert change.before == 1500 < change.after == rating.elo
    assert (rating.matches, rating.games) == (1, 50)
    assert greedy.ratings.get().elo == 1500


def test_counting_a_result_takes_few_queries(ladder, entrants, django_assert_max_num_queries):
    def count(match):
        with django_assert_max_num_queries(15):
            count_result(match)

    versions = entrants(2)
    finish(ladder_match(ladder, *versions), 30)
    finish(ladder_match(ladder, *versions), 30, count=count)


def test_fifty_results_at_once_equal_a_recomputation(transactional_db, ladder, owner, greedy):
    version = active_version(owner)
    matches = [ladder_match(ladder, version, greedy) for _ in range(50)]
    done = all_at_once(lambda match: finish(match, first_wins=25 + match.pk % 10), matches)
    changes = list(version.ratings.get().changes.order_by("pk"))
    assert len(changes) == version.ratings.get().matches == 50
    assert [change.before for change in changes[1:]] == [change.after for change in changes[:-1]]

    pairs = [pair_tallies(match.read_tally(), [version.pk, greedy.pk])[0] for match in done]
    row = [greedy.pk, version.pk, *map(sum, list(zip(*pairs, strict=True))[2:])]
    recomputed = fit([row], table_size=2, anchor=greedy.pk, wanted={greedy.pk, version.pk})
    rating = board(ladder)[version].rating
    assert (rating.elo, rating.error, rating.margin) == recomputed.ratings[version.pk][:3]


def test_six_seats_that_tie_share_a_rank_whatever_their_order(entrants):
    ladder = Ladder.objects.create(slug="six", game=GAME, table_size=6, deals=100)
    versions = entrants(6)
    for order in (versions, versions[::-1], versions[2:] + versions[:2]):
        finish_with(ladder_match(ladder, *order), [[[1] * 6] * 6] * 100)
    assert [(entry.rank, entry.rating.elo) for entry in board(ladder).values()] == [(1, 1500)] * 6


def test_a_house_bot_in_three_seats_has_played_one_match(four_seats, owner, greedy, rng):
    play(four_seats, [greedy, active_version(owner), greedy, greedy], rng)
    assert set(four_seats.ratings.values_list("matches", "games")) == {(1, 100)}


def test_a_held_match_counts_only_once_rated_and_then_once(ladder, owner, rival):
    retired, other = active_version(owner), active_version(rival)
    active_version(owner)
    match = tournament_match(ladder, retired, other)
    assert board(ladder)[other].rating.games == 0
    rate_match(match), rate_match(match)
    assert board(ladder)[other].rating.games == retired.ratings.get().games == 14
    assert retired not in board(ladder)


def test_unrating_leaves_no_trace_and_the_match_can_be_rated_again(ladder, owner, greedy):
    version = active_version(owner)
    match = tournament_match(ladder, version, greedy)
    unrate_match(match), rate_match(match), unrate_match(match), unrate_match(match)
    rating = board(ladder)[version].rating
    assert (rating.elo, rating.matches, rating.games) == (1500, 0, 0)
    assert ladder.pairs.count() == RatingChange.objects.count() == 0
    rate_match(match)
    assert board(ladder)[version].rating.elo > 1500


def test_a_table_where_one_players_bots_meet_is_passed_over(ladder, owner):
    rate_match(tournament_match(ladder, active_version(owner, "a"), active_version(owner, "b")))
    assert not RatedMatch.objects.exists()


def test_a_tournament_neither_adds_to_a_final_nor_takes_from_it(ladder, owner, greedy):
    version = active_version(owner)
    rate_match(earlier := tournament_match(ladder, version, greedy))
    close_ladder(ladder)
    finish(ladder_match(ladder, version, greedy), 30)
    unrate_match(earlier)
    rate_match(tournament_match(ladder, version, greedy))
    assert ladder.pairs.get().games == 50
