"""Hungry Monkey, by Erik A. Sundén. The rules are in ../README.md."""

from collections.abc import Sequence
from typing import Any

from arena_game.chance import ordering
from arena_game.contract import Game, RulesError, Sampler

from .cards import DECK
from .state import HungryMonkeyState

__all__ = ["HungryMonkey", "HungryMonkeyState"]


class HungryMonkey(Game):
    margin_unit = "card"

    def deal(self, players: int, seed: bytes) -> HungryMonkeyState:
        self.check_table_size(players)
        order = ordering(seed, "hungry-monkey deck", len(DECK))
        return HungryMonkeyState(players, [DECK[number] for number in order])

    def replay(self, players: int, chance: Sequence[str]) -> HungryMonkeyState:
        self.check_table_size(players)
        if sorted(chance) != sorted(DECK):
            raise RulesError("The deck must be 72 cards: six each of 1 to 11 and M.")
        return HungryMonkeyState(players, list(chance))

    def margin(self, players: int, chance: Sequence[str], actions: Sequence[str]) -> int:
        """The fewest cards by which a rival trailed when the winner went out."""
        state = HungryMonkeyState(players, list(chance))
        for action in actions:
            state.apply(action)
            if state.out:
                break
        held = zip(state.hands, state.rows, strict=True)
        first, second, *_ = sorted(len(hand) + len(row) - row.count(None) for hand, row in held)
        return second - first

    def sampler(self, view: Any, events: Sequence[Any]) -> Sampler:
        from .sampling import HungryMonkeySampler  # most bots never need it

        return HungryMonkeySampler(view, events)
