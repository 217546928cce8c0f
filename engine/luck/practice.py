"""Plays a batch of practice games, and works out what a network should learn from them."""

import random
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arena_game import GameError
from engine.luck.features import (
    NOT_FINITE,
    ChanceEvents,
    Features,
    Floats,
    Ints,
    Positions,
    result_of,
)
from engine.luck.network import Network
from engine.luck.valuing import Valuer
from engine.records import GameRecord

# A target looks ahead until about this share of a game's variance has come as luck. So it looks far
# through quiet play, and is spared the noise of the ending.
HORIZON = 0.2


class Batch(NamedTuple):
    players: int
    style: int
    games: int
    seed: str
    trace: float | None  # the λ of TD(λ); None for a test, which takes each game's own events


class Examples(NamedTuple):
    """Positions that came up at one table size."""

    features: Floats  # [position, row of features, feature]
    targets: Floats  # [position, pair]; NaN where the game settles the value itself
    styles: Ints  # by position


class Lesson(NamedTuple):
    examples: Examples
    # By pair of seats in each game:
    surprises: Floats  # the result, less what was expected before the first chance event
    luck: Floats  # [pair, style]


def practise(features: Features, network: Network | None, batch: Batch) -> Lesson | None:
    """None if no game had a chance event. With no network, every position is valued at 0."""
    valuer = Valuer(features, network, batch.players)
    played = _play(features, valuer, batch)
    games = [(result_of(features.game, record), each) for record, each in played if len(each.at)]
    if not games:
        return None
    results = np.array([result for result, _ in games])
    lengths = np.array([len(each.at) for _, each in games])
    firsts = np.cumsum(lengths) - lengths
    events = ChanceEvents.joined([each for _, each in games])
    luck, came = valuer.luck(events)
    expected = came[:, batch.style] - luck[:, batch.style]
    used = luck[:, batch.style] ** 2 / (np.mean(results**2) + 1e-9)
    traces = (batch.trace or 0) * np.exp(-used / HORIZON)
    targets = _targets(expected, came[:, batch.style], results, lengths, traces)

    positions = events.positions[events.starts + events.came]
    seats, rivals = valuer.seats_of_pairs(positions)
    by_pair = targets[np.arange(len(positions))[:, None], seats, rivals]
    if (settled := features.settled(positions, batch.players)) is not None:
        by_pair[~np.isnan(settled)] = np.nan
    described = np.ascontiguousarray(features.features(positions, batch.players), np.float32)
    if not described.size:
        raise GameError("The game's evaluator gave no feature.")
    if not np.isfinite(described).all():
        raise GameError(NOT_FINITE)
    examples = Examples(described, by_pair, np.full(len(positions), batch.style))
    upper = np.triu(np.ones((batch.players,) * 2, bool), 1)
    by_game = np.moveaxis(np.add.reduceat(luck, firsts), 1, 3)
    surprises = (results - expected[firsts])[:, upper].ravel()
    return Lesson(examples, surprises, by_game[:, upper].reshape(len(surprises), -1))


def _play(
    features: Features, valuer: Valuer, batch: Batch
) -> Iterable[tuple[GameRecord, ChanceEvents]]:
    def values(positions: Positions) -> Floats:
        return valuer.values(positions)[:, batch.style]

    order = batch.players, features.styles[batch.style], batch.games, random.Random(batch.seed)
    if batch.trace is not None:
        return features.practise(*order, values)
    return ((each, features.chance_events(each)) for each in features.test_games(*order, values))


def _targets(
    expected: Floats, came: Floats, results: Floats, lengths: Ints, traces: Floats
) -> Floats:
    """[event, seat, rival]: the λ-return of what came, with all later luck taken out of it."""
    targets = np.empty(came.shape, np.float32)
    lasts = np.cumsum(lengths) - 1
    targets[lasts] = results
    for back in range(1, lengths.max()):
        at = lasts[lengths > back] - back
        targets[at] = expected[at + 1] + traces[at + 1] * (targets[at + 1] - came[at + 1])
    return targets
