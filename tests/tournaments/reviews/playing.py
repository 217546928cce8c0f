"""Matches and tables with true records of random games, and a worker for their reviews."""

from engine.referee import final_ranks
from engine.referee.seating import by_contender
from tests.support.cast import GAME, finish_with
from tests.tournaments.brackets.playing import game_of
from tournaments.jobs.leases import work_on
from tournaments.jobs.queues import Queue
from tournaments.ladders.models import Ladder
from tournaments.matches.models import Match, Records
from tournaments.reviews.making import make_review
from tournaments.reviews.models import Review
from tournaments.reviews.turns import release_reviews
from tournaments.spaces.current import everywhere
from tournaments.tables.playing import open_table


def played(*versions, deals=1, **fields):
    game = versions[0].bot.game
    terms = Ladder(game=game, deals=deals)
    ids, names = [each.pk for each in versions], [str(each.bot) for each in versions]
    match = Match.objects.schedule(terms, ids, queue=Queue.CHALLENGES, seed="ab" * 32, **fields)
    games = [
        [game_of(match, names, deal, leg, []) for leg in range(len(ids))] for deal in range(deals)
    ]
    records = Records(match=match)
    records.write(game for legs in games for game in legs)
    records.save()
    ranks = [[by_contender(final_ranks(game), game) for game in legs] for legs in games]
    return finish_with(match, ranks, count=lambda _: None)


def finished_table(player, version):
    table = open_table(player, GAME, [version], first=True)
    table.seed = "cd" * 32
    table.save(update_fields=["seed"])
    state = table.state()
    while not state.over:
        state.apply(state.legal_actions()[-1])
    table.advance(state, [])
    return table


@everywhere()
def released():
    release_reviews()
    return list(Review.objects.queued().order_by("pk"))


@everywhere()
def work():
    while reviews := released():
        for review in reviews:
            work_on(Review, review.pk, make_review)
            review.refresh_from_db()
            assert review.is_done, review.error
