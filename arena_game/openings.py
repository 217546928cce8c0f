"""Random opening moves, so that two bots do not play a game with no chance alike in every deal."""

from .chance import pick
from .contract import State

TURNS = 2  # for each seat, unless a game says otherwise
ATTEMPTS = 10  # for each length of opening
MOST_ACTIONS_TRIED = 100  # trying thousands for a win would take longer than the game


def seeded_opening(start: State, seed: bytes, turns: int = TURNS) -> list[str]:
    """Random actions, for as many turns of each seat, that leave a game still to be won.

    A turn is all that a seat does before another moves. A game too short for them gets fewer.
    """
    for length in range(turns, 0, -1):
        for attempt in range(ATTEMPTS):
            state, turns_left = start.copy(), length * start.players
            while turns_left and not state.over:
                seat, label = state.seat, f"opening {length} {attempt} {len(state.actions)}"
                state.apply(pick(seed, label, dict.fromkeys(state.legal_actions(), 1)))
                turns_left -= state.seat != seat
            if not (state.over or _can_win_at_once(state)):
                return state.actions
    return []


def _can_win_at_once(state: State) -> bool:
    legal = state.legal_actions()
    for action in legal if len(legal) <= MOST_ACTIONS_TRIED else ():
        after = state.copy()
        after.apply(action)
        if after.over and (ranks := after.ranks())[state.seat] == ranks.count(1) == 1:
            return True
    return False
