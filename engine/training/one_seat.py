"""A Gymnasium environment, in which the agent has one seat and bots have the others."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec

from arena_game import State
from arena_game.catalogue import python_name
from arena_game.encoding import Choices, Encoding, Mask, Observation
from engine.training import episodes
from engine.training.rewards import rewards
from engine.training.rivals import MakeRival, Rival

BOT_SEEDS = 2**31


class OneSeatEnv(episodes.WithGameState, gymnasium.Env[Observation, Any]):
    """Each game seats the agent and its rivals at random.

    An action that the mask forbids loses the game, as it does in the arena.
    """

    def __init__(
        self,
        encoding: Encoding,
        rivals: Sequence[MakeRival],
        seat: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if not rivals:
            raise ValueError('There are no rivals. Name at least one, such as "house:random".')
        if seat is not None and seat not in range(encoding.players):
            raise ValueError(f"seat is {seat!r:.40}, but seats are 0 to {encoding.players - 1}.")
        self.encoding = encoding
        self.render_mode = render_mode
        self.metadata = episodes.metadata(render_mode)
        self.spec = EnvSpec(
            f"arena/{python_name(encoding.game.slug)}-v0",
            partial(OneSeatEnv, encoding, rivals, seat),
        )
        self.observation_space = episodes.observation_space(encoding)
        self.action_space = gymnasium.spaces.Discrete(encoding.action_count)
        self.seat = seat or 0  # the agent's, in this game
        self.choices: Choices = {}
        self._keeps_seat = seat is not None
        copies = ceil((encoding.players - 1) / len(rivals))
        self._pool = [make() for make in rivals for _ in range(copies)]
        self._seated: dict[int, Rival] = {}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        for _ in range(episodes.DEALS_TRIED):
            state = self._state = episodes.deal(self.encoding, self.np_random)
            self._take_seats()
            self._let_rivals_move(state)
            if not state.over:
                return self._observe(state), {"action_mask": self.action_masks()}
        raise episodes.no_choice(self.encoding)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self.choices:
            raise episodes.not_started()
        state = self.game_state
        chosen = self.choices.get(episodes.action_number(self.encoding, action))
        if chosen is None:
            self.choices = {}
            info = {"action_mask": self.action_masks(), "illegal": True}
            return self._observe(state), episodes.ILLEGAL_REWARD, True, False, info
        state.apply(chosen)
        episodes.make_forced_moves(state)
        self._let_rivals_move(state)
        reward = rewards(self.encoding.game, state)[self.seat] if state.over else 0.0
        return self._observe(state), reward, state.over, False, {"action_mask": self.action_masks()}

    def action_masks(self) -> Mask:
        """The mask of the legal actions, by the name that sb3-contrib calls."""
        return self.encoding.mask(self.choices)

    def render(self) -> Any:
        return episodes.render(self.game_state, self.seat, self.render_mode)

    def close(self) -> None:
        for rival in self._pool:
            rival.close()

    def _observe(self, state: State) -> Observation:
        if self.render_mode == "human":
            self.render()
        return self.encoding.observe(state, self.seat)

    def _take_seats(self) -> None:
        generator, players = self.np_random, self.encoding.players
        if not self._keeps_seat:
            self.seat = int(generator.integers(players))
        seats = [seat for seat in range(players) if seat != self.seat]
        drawn = generator.permutation(len(self._pool))
        self._seated = {seat: self._pool[at] for seat, at in zip(seats, drawn, strict=False)}
        for seat, rival in self._seated.items():
            rival.start_game(players, seat, int(generator.integers(BOT_SEEDS)))

    def _let_rivals_move(self, state: State) -> None:
        """Play until the agent has a choice, or the game is over."""
        while not state.over and state.seat != self.seat:
            self._seated[state.seat].take_turn(state)
        self.choices = {} if state.over else self.encoding.choices(state)
        if state.over:
            for rival in self._seated.values():
                rival.end_game(state)
