"""Plays practice games on several cores."""

import multiprocessing
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

from arena_game import GAMES, GameError
from arena_game.catalogue import Settings
from engine.luck.features import Features
from engine.luck.fitting import Practise
from engine.luck.loading import features_of
from engine.luck.network import Network
from engine.luck.practice import Batch, Lesson, practise

_features: Features | None = None  # in a process of the pool


@contextmanager
def practising(features: Features, cores: int) -> Iterator[Practise]:
    """A way to play batches. With one core, they are played in this process as they are read."""
    if cores == 1:
        yield lambda network, batches: map(partial(_practise, features, network), batches)
        return
    context = multiprocessing.get_context("spawn")  # the only way that every system has
    pool = ProcessPoolExecutor(cores, context, _prepare, (GAMES.settings[features.game.slug],))
    try:
        yield lambda network, batches: pool.map(partial(_practise, None, network), batches)
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare(settings: Settings) -> None:
    global _features
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    GAMES.replace(settings["slug"], settings)
    _features = features_of(GAMES[settings["slug"]])


def _practise(features: Features | None, network: Network | None, batch: Batch) -> Lesson | None:
    features = features or _features
    assert features
    try:
        return practise(features, network, batch)
    except Exception as error:
        raise GameError.of(error) from error
