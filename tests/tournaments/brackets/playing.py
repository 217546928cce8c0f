"""Runs tournaments as workers do, with games that are true to the rules but need no bots."""

import gzip
import random

from arena_game import GAMES
from engine.formats import Result, extra_deals
from engine.records import FaultMark, GameRecord
from engine.referee import final_ranks, seeds
from engine.referee.seating import by_contender
from tests.support.cast import finish_with
from tournaments.brackets.models import Advance, StoredTable
from tournaments.brackets.tasks import advance_tournament
from tournaments.matches.models import Match, Records


def by_luck(names):
    return []


def first_name_wins(names):
    """A judge says who forfeits every game."""
    return sorted(names)[1:]


def last_name_wins(names):
    return sorted(names)[:-1]


def advance_all():
    while job := Advance.objects.filter(status="waiting").order_by("pk").first():
        advance_tournament(job.pk)
        assert not Advance.objects.exclude(error="").filter(pk=job.pk).values("error")


def waiting(tournament):
    return list(Match.with_held.filter(tournament=tournament, status="waiting").order_by("pk"))


def run(tournament, judge=first_name_wins, rounds=1000):
    """Play this many rounds, and pair the next."""
    advance_all()
    for _ in range(rounds):
        if not (matches := waiting(tournament)):
            break
        for match in matches:
            finish(match, judge)
        advance_all()
    tournament.refresh_from_db()
    return tournament


def finish(match, judge=first_name_wins):
    table = StoredTable.objects.get(attempt=match)
    seats = match.seats.select_related("version__bot__owner")
    names = [str(seat.version.bot) for seat in seats]
    records, ranks, more = [], [], match.deals
    while more:
        for deal in range(len(ranks), len(ranks) + more):
            legs = [game_of(match, names, deal, leg, judge(names)) for leg in range(len(names))]
            records += legs
            ranks.append([by_contender(final_ranks(game), game) for game in legs])
        result = Result.of(ranks)
        more = extra_deals(result, advance=table.read().advance, regular_deals=match.deals)
    stored = Records(match=match)
    stored.write(records)

    def count(_):
        stored.save()
        Advance.objects.request(table.tournament_id)

    crashes = {seat.version_id: 1 for seat in seats if names[seat.number] in judge(names)}
    finish_with(match, ranks, crashes, count=count)


def game_of(match, names, deal, leg, forfeiting):
    game, seed, bots = GAMES[match.game], bytes.fromhex(match.seed), _rotated(names, leg)
    state = game.deal(len(bots), seeds.deal_seed(seed, deal))
    marks = [FaultMark(seat, "crash", 0) for seat, bot in enumerate(bots) if bot in forfeiting]
    choosers = [
        seeds.stand_in(seed, deal, seat) if bot in forfeiting else random.Random(f"{bot} {deal}")
        for seat, bot in enumerate(bots)
    ]
    while not state.over:
        legal = state.legal_actions()
        state.apply(legal[0] if len(legal) == 1 else choosers[state.seat].choice(legal))
    return GameRecord.of(game, state, deal=deal, leg=leg, bots=bots, faults=marks)


def _rotated(items, by):
    return items[by:] + items[:by]


def download(client, tournament):
    response = client.get(f"/api/v1/tournaments/{tournament.slug}/download")
    return gzip.decompress(response.getvalue()).decode().splitlines()
