"""Games to watch."""

import random

from arena_game import GAMES
from engine.records import GameRecord
from engine.replay import FrameMaker
from tests.engine.games.playing import seed

CHEEKY, HUNGRY = GAMES["cheeky-monkey"], GAMES["hungry-monkey"]


def record_of(game, players, number=0, **match_fields):
    """A random game. It favours long actions, so that it is short and has its multi-card plays."""
    generator, state = random.Random(number), game.deal(players, seed(number))
    while not state.over:
        legal = state.legal_actions()
        state.apply(generator.choices(legal, [len(action) ** 2 for action in legal])[0])
    return GameRecord.of(game, state, **match_fields)


def positions(record):
    """The record's state before its first action and after each one."""
    state = GAMES[record.game].replay(record.players, record.chance)
    yield state
    for action in record.actions:
        state.apply(action)
        yield state


def played_frames(record, seat):
    """The frames that a person in this seat is sent."""
    maker = FrameMaker(GAMES[record.game], seat, playing=True)
    return [maker.frame(state, record.faults or ()) for state in positions(record)]


def told(game, state, actions, seat=None):
    maker = FrameMaker(game, seat)
    maker.frame(state)
    texts = []
    for action in actions:
        state.apply(action)
        texts.append(maker.frame(state).text.replace("\N{NO-BREAK SPACE}", " "))
    return texts
