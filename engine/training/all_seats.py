"""A PettingZoo environment, in which every seat is an agent."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env_logger import EnvLogger

from arena_game import State
from arena_game.catalogue import python_name
from arena_game.encoding import Choices, Encoding
from engine.training import episodes
from engine.training.rewards import rewards


class AllSeatsEnv(episodes.WithGameState, AECEnv):  # type: ignore[misc]
    """`player_N` has seat N. It makes the checks of PettingZoo's wrappers itself, as they are slow.

    An action that the mask forbids ends the game, as in PettingZoo's own board games.
    """

    def __init__(self, encoding: Encoding, render_mode: str | None = None) -> None:
        self.encoding = encoding
        self.render_mode = render_mode
        name = f"{python_name(encoding.game.slug)}_v0"
        self.metadata = episodes.metadata(render_mode) | {"name": name, "is_parallelizable": False}
        self.possible_agents = [f"player_{seat}" for seat in range(encoding.players)]
        self.agents: list[str] = []
        self.action_spaces: dict[str, spaces.Space[Any]] = {}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {}
        for agent in self.possible_agents:
            self.action_spaces[agent] = spaces.Discrete(encoding.action_count)
            self.observation_spaces[agent] = spaces.Dict(
                observation=episodes.observation_space(encoding),
                action_mask=spaces.Box(0, 1, (encoding.action_count,), np.int8),
            )
        self.choices: Choices = {}  # of the agent to move
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._generator = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._generator = np.random.default_rng(seed)
        for _ in range(episodes.DEALS_TRIED):
            state = self._state = episodes.deal(self.encoding, self._generator)
            if not state.over:
                break
        else:
            raise episodes.no_choice(self.encoding)
        agents = self.agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._skip_agent_selection = None
        self._give_turn(state)

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        if self._state is None:
            raise episodes.not_started()
        return super().agent_iter(max_iter)

    def observe(self, agent: str) -> dict[str, Any]:
        encoding = self.encoding
        return {
            "observation": encoding.observe(self.game_state, self._seats[agent]),
            "action_mask": encoding.mask(self.choices if agent == self.agent_selection else {}),
        }

    def step(self, action: Any) -> None:
        if not self.agents:
            raise episodes.not_started()
        if not self.choices:
            self._was_dead_step(action)
            return
        state = self.game_state
        chosen = self.choices.get(episodes.action_number(self.encoding, action))
        if chosen is None:
            EnvLogger.warn_on_illegal_move()
            self.infos[self.agent_selection] = {"illegal": True}
            seats = range(state.players)
            self._end([episodes.ILLEGAL_REWARD if seat == state.seat else 0.0 for seat in seats])
            return
        state.apply(chosen)
        episodes.make_forced_moves(state)
        if state.over:
            self._end(rewards(self.encoding.game, state))
        else:
            self._give_turn(state)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        state = self.game_state
        return episodes.render(state, self._seats[self.agent_selection], self.render_mode)

    def close(self) -> None:
        """It holds nothing to release."""

    def _give_turn(self, state: State) -> None:
        self.agent_selection = self.possible_agents[state.seat]
        self.choices = self.encoding.choices(state)

    def _end(self, by_seat: list[float]) -> None:
        self.choices = {}
        self.rewards = dict(zip(self.agents, by_seat, strict=True))
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, True)
        self.agent_selection = self.agents[0]
