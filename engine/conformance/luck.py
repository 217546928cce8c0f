"""Checks of a game's evaluator. Most are of its chance events, as wrong ones bias ratings."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from arena_game.folders import WEIGHTS
from engine.conformance.trial import FlawError, Trial
from engine.luck import evaluator_of
from engine.luck.features import ChanceEvents, Features
from engine.luck.loading import features_of
from engine.records import GameRecord

MOST_GAMES = 200  # at one table size
ENOUGH_EVENTS = 1000
STANDARD_ERRORS = 6  # by which true odds would miss far less than once in a million checks


def check_evaluator(trials: Iterator[Trial]) -> str | None:
    """Its chance events are true and use no hindsight, and its weights can be used. May warn."""
    first = next(trials)
    features = features_of(first.game)
    if features is None:
        evaluator_of(first.game)  # which refuses weights that have no features
        return None
    record = _record(first)
    games = [_events(features, record)]
    _check_hindsight(features, first, record, games[0])
    for trial in islice(trials, MOST_GAMES):
        games.append(_events(features, _record(trial)))
        if sum(len(each.at) for each in games) >= ENOUGH_EVENTS:
            break
    if eventful := [each for each in games if len(each.at)]:
        _check_odds(ChanceEvents.joined(eventful))
    evaluator = evaluator_of(first.game)
    if evaluator is None:
        return f"There is no {WEIGHTS} yet, so no luck is measured. Run `arena fit-evaluator`."
    if first.players not in evaluator.table_sizes:
        return f"{WEIGHTS} is not fitted for {first.players} seats, so no luck is measured there."
    evaluator.luck([record])
    return None


def _record(trial: Trial) -> GameRecord:
    return GameRecord.of(trial.game, trial.finished())


def _events(features: Features, record: GameRecord) -> ChanceEvents:
    events = features.chance_events(record)
    positions, odds, sizes, came, at = events
    if not (len(positions) == len(odds) == sizes.sum() and len(sizes) == len(came) == len(at)):
        raise FlawError("The arrays of the chance events do not have matching lengths.")
    if not ((came >= 0) & (came < sizes)).all():
        raise FlawError("What came of a chance event is not one of its outcomes.")
    if (np.diff(at, prepend=0, append=len(record.actions)) < 0).any():
        raise FlawError("The `at` of chance events must rise from 0 to at most the last action.")
    if len(at) and not np.allclose(np.add.reduceat(odds, events.starts), 1, 0, 1e-5):
        raise FlawError("The odds of a chance event's outcomes do not add up to 1.")
    return events


def _check_hindsight(
    features: Features, trial: Trial, record: GameRecord, events: ChanceEvents
) -> None:
    """Two games that begin alike have the same events and features until they part."""
    shared, other = len(record.actions) // 2, trial.deal()
    for action in record.actions[:shared]:
        trial.apply(other, action)
    trial.play_on(other, trial.game.move_cap)
    others = _events(features, GameRecord.of(trial.game, other))
    one, two = (_beginning(features, each, shared, trial.players) for each in (events, others))
    if len(one) != len(two) or not np.allclose(one, two, atol=1e-5, equal_nan=True):
        raise FlawError(
            f"The chance events or features before action {shared} are not the same in another "
            "game that begins alike. They may depend only on what has happened so far."
        )


def _beginning(features: Features, events: ChanceEvents, actions: int, players: int) -> list[float]:
    """All that an evaluator is told of the events that came before so many actions were chosen."""
    count = np.count_nonzero(events.at <= actions)
    outcomes = events.sizes[:count].sum()
    told = [*events.came[:count], *events.odds[:outcomes]]
    if count:
        told += list(features.features(events.positions[:outcomes], players).ravel())
    return told


def _check_odds(events: ChanceEvents) -> None:
    """The likely outcomes, and those that are listed first, come as often as their odds say."""
    places = np.arange(len(events.odds)) - np.repeat(events.starts, events.sizes)
    for measure in (events.odds, places):
        means = np.add.reduceat(events.odds * measure, events.starts)
        gaps = measure - np.repeat(means, events.sizes)
        # The largest gap allows for one rare outcome, which a normal curve would not.
        error = np.sqrt(np.sum(events.odds * gaps**2)) + np.abs(gaps).max() + 1e-6
        if abs(gaps[events.starts + events.came].sum()) > STANDARD_ERRORS * error:
            raise FlawError(
                f"In {len(events.at):,} chance events, the outcomes did not come as their odds "
                "say. Adjusted scores would be biased."
            )
