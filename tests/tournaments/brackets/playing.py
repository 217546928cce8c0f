"""Runs tournaments as workers do, with games that are true to the rules but need no bots."""

import gzip
import random

import msgspec

from arena_game import GAMES
from engine.formats import Result, extra_deals
from engine.rating.tally import tally_match
from engine.records import FaultMark, GameRecord
from engine.referee import final_ranks, seeds
from tournaments.brackets.models import Advance, Table
from tournaments.brackets.tasks import advance_tournament
from tournaments.jobs.leases import claim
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
    table = Table.objects.get(attempt=match)
    names = [str(seat.version.bot) for seat in match.seats.select_related("version__bot__owner")]
    records, ranks, more = [], [], match.deals
    while more:
        for deal in range(len(ranks), len(ranks) + more):
            legs = [_game(match, names, deal, leg, judge(names)) for leg in range(len(names))]
            records += legs
            ranks.append([_rotated(final_ranks(game), -game.leg) for game in legs])
        result = Result.from_ranks(ranks)
        more = extra_deals(result, advance=table.read().advance, regular_deals=match.deals)
    tally, stored = tally_match(ranks), Records(match=match)
    stored.write(records)
    with claim(Match, match.pk).finishing():
        stored.save()
        Match.with_held.filter(pk=match.pk).update(tally=msgspec.to_builtins(tally))
        for number, score in enumerate(tally.scores()):
            faults = {"crash": 1} if names[number] in judge(names) else {}
            match.seats.filter(number=number).update(score=score, faults=faults)
        Advance.objects.request(table.tournament_id)


def _game(match, names, deal, leg, forfeiting):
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
