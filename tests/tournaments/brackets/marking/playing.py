"""Marks as workers do, with no bots. A bot's name says whom it beats."""

from engine.referee import final_ranks
from engine.referee.seating import by_contender
from tests.support.cast import finish_with
from tests.tournaments.brackets.playing import advance_all, game_of, waiting
from tournaments.brackets.models import Advance, Batch
from tournaments.brackets.tasks import mark_later_uploads
from tournaments.matches.models import Records

# The stronger one wins every game, and equals win one leg each. Any other name has the strength 0.
STRENGTHS = {"weak": -1, "random": 0, "fair": 1, "greedy": 2, "close": 2, "strong": 3}


def mark_all(tournament, *, with_games=True):
    """Take in later uploads, and play all that is due. Without games, it stores only scores."""
    mark_later_uploads()
    advance_all()
    while matches := waiting(tournament):
        for match in matches:
            finish(match, with_games=with_games)
        advance_all()
    tournament.refresh_from_db()
    return tournament


def finish(match, *, with_games=True):
    bots = [seat.version.bot for seat in match.seats.select_related("version__bot__owner")]
    strengths = [STRENGTHS.get(bot.name, 0) for bot in bots]
    if with_games:
        ranks = store_games(match, list(map(str, bots)), strengths)
    else:
        game = [1 + sum(other > own for other in strengths) for own in strengths]
        ranks = [[game] * len(bots)] * match.deals
        rival = str(match.tournament.house_bots[match.batch.rival])
        own = next(strengths[at] for at, bot in enumerate(bots) if bot.name != rival)
        lead = own - STRENGTHS.get(rival, 0)
        scores = [float(lead > 0 if lead else deal % 2) for deal in range(match.deals)]
        Batch.objects.filter(match=match).update(scores=scores)
    finish_with(match, ranks, count=lambda _: Advance.objects.request(match.tournament_id))


def store_games(match, names, strengths):
    """The loser of each game forfeits it."""
    deals = []
    for deal in range(match.deals):
        losing = [at for at, own in enumerate(strengths) if own == min(strengths)]
        forfeits = [[names[losing[leg % len(losing)]]] for leg in range(len(names))]
        deals.append([game_of(match, names, deal, *each) for each in enumerate(forfeits)])
    records = Records(match=match)
    records.write(game for legs in deals for game in legs)
    records.save()
    return [[by_contender(final_ranks(game), game) for game in legs] for legs in deals]
