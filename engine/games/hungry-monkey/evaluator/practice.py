"""Plays the games that the evaluator is fitted on."""

import random

import numpy as np

from engine.luck.features import ChanceEvents
from engine.records import GameRecord

from ..rules import HungryMonkey
from ..rules.cards import CARDS
from .players import draw_table
from .positions import Position, as_array

# Of the positions at three seats or more. Each costs more there, and differs less from the last.
SHARE_LEARNT = 0.6


def practice_game(
    game: HungryMonkey, players: int, rng: random.Random
) -> tuple[GameRecord, ChanceEvents]:
    """A game, and its positions as events of one outcome each.

    To list all that could have come would take as long as playing another game, which teaches more.
    """
    position = Position(game.deal(players, rng.randbytes(32)))
    state, table = position.state, draw_table(players, rng)
    shown: list[set[str]] = [set() for _ in table]
    path, at = [position.packed()], [0]

    def note_position() -> None:
        if players == 2 or rng.random() < SHARE_LEARNT:
            path.append(position.packed())
            at.append(len(state.actions))

    while not state.over:
        seat = state.seat
        if not (action := position.forced_action()):
            if state.actions:
                note_position()
            while position.new_cards[seat]:
                position.look()
                note_position()
            action = table[seat].choose(position, shown)
            position.note_habits(action)
        position.apply(action)
        [event] = state.events(seat, since=-1)
        # A seat that must take the pile shows much of the rest of its hand too.
        shown[seat].update(CARDS if action == "take" else event.get("took", ()))
    ones = np.ones(len(path), int)
    events = ChanceEvents(as_array(path), ones.astype(float), ones, 0 * ones, np.array(at))
    return GameRecord.of(game, state), events
