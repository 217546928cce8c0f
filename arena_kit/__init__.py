"""The Python kit: a bot is one function from a view and the legal actions to an action.

    from arena_kit import View, run

    def choose(view: View, legal: list[str]) -> str:
        return legal[0]

    run(choose)

A game may have its own types in `arena_kit.GAME`, with _ for each - of its name, and
`arena_kit.games` has the referee's own rules. The manual is docs/python-kit.md.
"""

from .params import param
from .protocol import divert_prints, run
from .turn import Event, View, ask, history, note, sample_state, time_left_ms

__all__ = [
    "Event",
    "View",
    "ask",
    "history",
    "note",
    "param",
    "run",
    "sample_state",
    "time_left_ms",
]

divert_prints()
