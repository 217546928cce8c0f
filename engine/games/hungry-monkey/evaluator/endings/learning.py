"""Works out a bot's way of playing from the moves that it chose in earlier endings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.luck.features import Floats, Ints

from ...rules.cards import SORT_ORDER
from ...rules.state import HungryMonkeyState
from ...rules.views import UNKNOWN as UNSEEN
from ..positions import Position, as_array
from .counts import ONE, UNKNOWN
from .lines import Lines
from .moves import Moves, by_kind_of_move
from .ways import (
    LOWEST_FIRST,
    PLANNING,
    WEIGHTS,
    firsts,
    reasons,
    rest_of_turn,
    softmax,
    stored,
    way_of,
)

# Before it has been seen, a way is thought to be some mix of two, with each weight a little off.
FIRST_GUESS = 0.4 * LOWEST_FIRST + 0.6 * PLANNING
_MIXES = np.array([(LOWEST_FIRST - PLANNING) * 0.7, (LOWEST_FIRST + PLANNING) * 0.35])
FIRMNESS = np.linalg.inv(_MIXES.T @ _MIXES + 6 * np.eye(WEIGHTS))  # the inverse of the covariance
CARELESS = 0.05  # the share of moves that no way explains, so that they do not blur it
SHARPENING = 1.5  # fewer unlikely moves are then played out, which saves time and loses nothing
STEPS, HALVINGS = 4, 3  # of Newton's method
MOST_CHOICES = 40  # of a seat in a game; an ending that goes round in circles shows nothing new
CARD = {card: int(ONE[kind]) for card, kind in (SORT_ORDER | {UNSEEN: UNKNOWN}).items()}


class Choice(NamedTuple):
    position: bytes
    cards: int  # of the move that was chosen, as moves.py gives them


def choices_in(state: HungryMonkeyState, actions: Sequence[str]) -> list[list[Choice]]:
    """By seat, what it chose in the ending. `state` has just been dealt."""
    position = Position(state)
    choices: list[list[Choice]] = [[] for _ in range(state.players)]
    for action in actions:
        while position.new_cards[state.seat]:
            position.look()
        own = choices[state.seat]
        is_followed = not state.draw_pile and state.effect != "snake"
        if is_followed and len(state.legal_actions()) > 1 and len(own) < MOST_CHOICES:
            own.append(Choice(position.packed(), cards_of(state, action)))
        position.apply(action)
    return choices


def cards_of(state: HungryMonkeyState, action: str) -> int:
    row = state.known_rows[state.seat][state.seat]
    match action.split():
        case ["play", *cards]:
            return sum(CARD[card] for card in cards)
        case ["reveal", slot]:
            return CARD[row[int(slot)] or UNSEEN]
        case ["swap", card, slot]:
            return CARD[card] - CARD[row[int(slot)] or UNSEEN]
    return 0


def likeliest_way(choices: Sequence[Choice], players: int) -> Ints:
    """The stored way that best explains these choices. With none, it is all zeros."""
    if not choices:
        return stored(way_of())
    parts = _evidence(choices, players)

    def assess(way: Floats) -> tuple[float, Floats, Floats]:
        pull = FIRMNESS @ (FIRST_GUESS - way)
        prior = (way - FIRST_GUESS) @ pull / 2, pull, FIRMNESS
        fits, slopes, curvatures = zip(prior, *(part.assess(way) for part in parts), strict=True)
        return sum(fits), np.sum(slopes, axis=0), np.sum(curvatures, axis=0)

    starts = [(way, assess(way)) for way in (PLANNING / 2, LOWEST_FIRST / 3)]
    way, (fit, slope, curvature) = max(starts, key=lambda start: start[1][0])
    for _ in range(STEPS):
        step = np.linalg.solve(curvature, slope)
        for halvings in range(HALVINGS):
            if (found := assess(tried := way + step / 2**halvings))[0] > fit:
                way, (fit, slope, curvature) = tried, found
                break
        else:
            break
    return stored(SHARPENING * way)


class _Evidence:
    """Choices among plays, or among swaps."""

    def __init__(self, moves: Moves, chosen: Ints) -> None:
        self._line, self._firsts = moves.line, firsts(moves.line)
        self._is_chosen = moves.cards == chosen[moves.line]
        self._careless = CARELESS / np.bincount(moves.line)
        self._reasons = _table(moves, is_first=True)
        self._following = [
            (earlier, each.line, _table(each, is_first=False))
            for earlier, each in rest_of_turn(moves)
        ]

    def assess(self, way: Floats) -> tuple[float, Floats, Floats]:
        """The log-likelihood of the way, its slope, and Fisher's estimate of its curvature."""
        scores, table = self._reasons @ way, self._reasons.copy()
        for earlier, line, following in self._following:
            odds, best = softmax(following @ way, line)
            scores[earlier] += best
            table[earlier] += np.add.reduceat(following * odds[:, None], firsts(line))
        odds = softmax(scores, self._line)[0]
        table -= np.add.reduceat(table * odds[:, None], self._firsts)[self._line]
        explained = np.bincount(self._line, odds * self._is_chosen)
        likelihoods = explained + self._careless
        slope = (odds * self._is_chosen / likelihoods[self._line]) @ table
        table *= np.sqrt(odds * (explained / likelihoods)[self._line])[:, None]
        return np.log(likelihoods).sum(), slope, table.T @ table


def _evidence(choices: Sequence[Choice], players: int) -> list[_Evidence]:
    lines = Lines.starting_at(as_array([each.position for each in choices]), players)
    chosen = np.array([each.cards for each in choices])
    found = []
    for kind, own in by_kind_of_move(lines):
        line = kind(own).line
        if len(own := own[np.bincount(line) > 1]):
            found.append(_Evidence(kind(own), chosen[own.start]))
    return found


def _table(moves: Moves, is_first: bool) -> Floats:
    """[move, weight]: how much of each reason the move has."""
    table = np.zeros((len(moves.line), WEIGHTS))
    each = np.arange(len(table))
    for which, place, amount in reasons(moves, is_first):
        table[each[which], place] += amount
    return table
