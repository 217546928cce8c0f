"""The Game that a subclass of Rules describes."""

import pickle
import random
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from .chance_sources import ChanceSource, RecordedChance, SampledChance, SeededChance
from .contract import Event, Game, GameError, Sampler, View
from .openings import seeded_opening
from .rules import Rules
from .rules_answers import new_position, take_announced
from .rules_state import RulesState

OPENINGS_KEPT = 1000  # for the later legs of a match


class RulesGame(Game):
    def __init__(self, rules: type[Rules]) -> None:
        self.rules = rules
        self.has_secrets = rules.has_secrets
        self.has_chance = self._writes("chance_outcomes")
        self.can_sample = not rules.has_secrets or self._writes("guess")
        self._opening_of = lru_cache(OPENINGS_KEPT)(self._find_opening)
        self._last_rebuilt: tuple[object, list[Event], RulesState] | None = None

    def deal(self, players: int, seed: bytes) -> RulesState:
        if self.has_chance:
            return self._new_state(players, SeededChance(seed, {})).begin()
        return self.replay(players, self._opening_of(players, seed))

    def replay(self, players: int, chance: Sequence[str]) -> RulesState:
        state = self._new_state(players, RecordedChance(chance))
        return state.begin(() if self.has_chance else chance)

    def sampler(self, view: View, events: Sequence[Event]) -> Sampler:
        if not self.can_sample:
            return super().sampler(view, events)
        if self.has_secrets:
            return self._guesser(view, events)
        known = self._rebuild(view, events)

        def sample() -> RulesState:
            state = known.copy()
            state.source = _sampled_chance()
            return state

        return sample

    def mistake(self, has_points: bool) -> str | None:
        """What is wrong with the class, as far as can be seen without playing."""
        name, writes = self.rules.__name__, self._writes
        if writes("__init__"):
            return f"{name} has an __init__. Set up the position in `start` instead."
        if self.has_secrets and not writes("view"):
            return (
                f"{name} does not say what a seat may see. If nothing is hidden, give it "
                "`has_secrets = False`. Otherwise write `view(self, seat)`."
            )
        for method in ("action_seen_by", "outcome_seen_by", "guess"):
            if writes(method) and not self.has_secrets:
                return f"{name} has `{method}`, which is not used with `has_secrets = False`."
        if self.has_chance != writes("apply_chance"):
            return f"{name} needs both `chance_outcomes` and `apply_chance`, or neither."
        if type(self.rules.opening_turns) is not int or self.rules.opening_turns < 0:
            return f"`opening_turns` of {name} must be a whole number, 0 or more."
        if has_points and not writes("scores"):
            return f"its game.toml has `points`, so {name} needs `scores`."
        return None

    def _writes(self, method: str) -> bool:
        return getattr(self.rules, method) is not getattr(Rules, method)

    def _new_state(self, players: int, source: ChanceSource) -> RulesState:
        self.check_table_size(players)
        try:
            return RulesState(self, new_position(self.rules, players), source)
        except Exception as error:
            raise GameError.of(error) from error

    def _find_opening(self, players: int, seed: bytes) -> list[str]:
        return seeded_opening(self.replay(players, ()), seed, self.rules.opening_turns)

    def _rebuild(self, view: Any, events: Sequence[Any]) -> RulesState:
        """Replay a game with no secrets, from where the last call left it if that is its past."""
        start = (view["players"], list(view["opening"]))
        last = self._last_rebuilt
        if last and last[0] == start and last[1] == list(events[: len(last[1])]):
            state = last[2].copy()
        else:
            state = self.replay(*start)
        for event in events[len(state.actions) :]:
            state.source = RecordedChance(event.get("chance", ()))
            state.apply(event["action"])
        state.legal_actions()  # so that every sample has them ready
        self._last_rebuilt = start, list(events), state
        return state

    def _guesser(self, view: Any, events: Sequence[Event]) -> Sampler:
        past = self._new_state(view["players"], RecordedChance(())).recall(view, events)
        past.seat = view["seat"]
        known = pickle.dumps(view)

        def sample() -> RulesState:
            try:
                position = self.rules(past.players)
                position.seat = past.seat
                # Each gets its own view, so that `guess` may keep the lists in it.
                position.guess(pickle.loads(known), events)
                take_announced(position)  # by any past actions that it made again
            except Exception as error:
                raise GameError.of(error) from error
            state = past.with_position(position)
            state.source = _sampled_chance()
            return state

        return sample


def _sampled_chance() -> SampledChance:
    return SampledChance(int(random.random() * 2**53))
