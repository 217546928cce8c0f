"""A league of bots whose true Elos are known."""

import numpy as np

from engine.league.planner import Goal, Planner
from engine.league.standings import MatchSummary, SeatSummary, Standings
from engine.rating.tally import tally_match
from tests.engine.rating.simulation import random_ranks


def won_or_lost(elos, deals, rng):
    return tally_match(random_ranks(elos, deals, rng))


def play(elos, rng, *, standings=None, seats=2, cores=1, tally=won_or_lost, **goal):
    """Play until the planner stops. Returns the standings, the planner and the tables."""
    standings = standings or Standings(len(elos), seats)
    planner = Planner(standings, Goal(**{"candidates": range(len(elos)), **goal}), 25, rng)
    tables, under_way = [], []
    while True:
        while len(under_way) < cores and (table := planner.next_table()):
            under_way.append(table)
        if not under_way:
            standings.refit()
            return standings, planner, tables
        tables.append(table := under_way.pop(0))
        result = tally(np.take(elos, table.bots), table.deals, rng)
        standings.add(table.bots, MatchSummary(result, [SeatSummary()] * standings.table_size))
        planner.ended(table)
