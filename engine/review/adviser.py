"""What a game supplies, so that its evaluator can judge moves."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.luck.features import Floats, Ints, Positions
from engine.luck.valuing import Valuer

TRIED_AT_ONCE = 512  # actions; so that a game with very many needs little memory


class Choice(NamedTuple):
    """Some actions of the seat to move, in states that it cannot tell from the real one."""

    worlds: Sequence[Any]  # sampled states; only one in a game with no secrets
    actions: Sequence[str]


class Outcomes(NamedTuple):
    """What each of several actions can lead to, over the chance that follows at once."""

    positions: Positions
    odds: Floats  # by position
    sizes: Ints  # by action: how many of the positions are its own


class Adviser(ABC):
    """Shows a game's states to its evaluator, at one table size. It must not change a state.

    To judge a move it is given only sampled states, so it cannot use what the seat did not know.
    """

    style = 0  # which of the evaluator's styles of play is the best
    least_cost = 0.01  # a smaller difference may be the evaluator's own error
    samples = 32  # of what is hidden, to choose the best action; twice as many then give the cost

    def __init__(self, valuer: Valuer) -> None:
        self.valuer = valuer
        self.game = valuer.features.game
        self.players = valuer.players

    @abstractmethod
    def positions(self, states: Sequence[Any]) -> Positions:
        """The evaluator's position for each state."""

    @abstractmethod
    def outcomes(self, states: Sequence[Any], actions: Sequence[str]) -> Outcomes:
        """What each state's action can lead to. It must not look at the chance to come."""

    def meaning(self, state: Any, action: str) -> Hashable:
        """Something that is equal for actions between which the seat has no reason to choose."""
        return action

    def mistake(self, state: Any, action: str, best: str) -> str:
        """The kind of mistake that this action is, in words that can follow a bot's name."""
        return mistake_by_verbs(action, best)

    def is_small_change(self, action: str, other: str) -> bool:
        """Whether the other is this action with one detail changed.

        If such a change would save half of a mistake's cost, `mistake` is given it as `best`.
        """
        return False

    def worths(self, choices: Sequence[Choice]) -> list[Floats]:
        """For each choice [world, action]: the score that the mover can expect."""
        tried = [(w, action) for each in choices for w in each.worlds for action in each.actions]
        worths = []
        for first in range(0, len(tried), TRIED_AT_ONCE):
            worlds, actions = zip(*tried[first : first + TRIED_AT_ONCE], strict=True)
            scores = scores_of(self.expected_leads(self.outcomes(worlds, actions)))
            worths.append(scores[range(len(worlds)), [world.seat for world in worlds]])
        return _by_choice(np.concatenate(worths), choices)

    def leads(self, positions: Positions) -> Floats:
        """[position, seat, rival]: how far the seat should end ahead, from −1 to 1."""
        return self.valuer.values(positions)[:, self.style]

    def expected_leads(self, outcomes: Outcomes) -> Floats:
        """[action, seat, rival]"""
        weighted = self.leads(outcomes.positions) * outcomes.odds[:, None, None]
        return np.add.reduceat(weighted, np.cumsum(outcomes.sizes) - outcomes.sizes)


def scores_of(leads: Floats) -> Floats:
    """[…, seat]: the game scores, from 0 to 1, of these leads by […, seat, rival]."""
    scores: Floats = 0.5 + leads.sum(axis=-1, dtype=float) / (2 * leads.shape[-1] - 2)
    return scores


def _by_choice(worths: Floats, choices: Sequence[Choice]) -> list[Floats]:
    """Cut figures that are listed by choice, world and action into a table for each choice."""
    ends = np.cumsum([len(each.worlds) * len(each.actions) for each in choices])
    parts = zip(np.split(worths, ends[:-1]), choices, strict=True)
    return [part.reshape(len(each.worlds), -1) for part, each in parts]


def mistake_by_verbs(action: str, best: str) -> str:
    """Names a mistake by the first words of the two actions."""
    verb, better = _verb(action), _verb(best)
    if verb == better:
        return f'chooses the wrong "{verb}"' if verb else "chooses the wrong move"
    chosen, wanted = (f'"{each}"' if each else "another move" for each in (verb, better))
    return f"chooses {chosen} when {wanted} is better"


def _verb(action: str) -> str:
    """Its first word, or "" for an action such as "e2e4" or "7", which has no verb."""
    word = action.partition(" ")[0]
    return word if word.replace("-", "").replace("_", "").isalpha() else ""
