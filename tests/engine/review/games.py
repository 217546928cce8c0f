"""Small games whose best moves are known, and recorded games to review."""

import random
import zlib

import numpy as np

from engine.luck.network import Layer, Network
from engine.luck.weights import Fitted, Weights
from engine.records import GameRecord
from engine.referee.dealing import dealt_games
from tests.benchmarks.luck.games import _play_game

# Seat 0 is told a number, and must name a hidden card. Only "pass" is worse than the rest.
GUESSING = """
import random
from arena_game import Rules

class Guessing(Rules):
    def start(self):
        self.number = self.card = None

    def chance_outcomes(self):
        if self.number is None:
            return list(map(str, range(200)))
        return [] if self.card else list("abc")

    def apply_chance(self, outcome):
        if self.number is None:
            self.number = outcome
        else:
            self.card = outcome

    def legal_actions(self):
        return ["name a", "name b", "name c", "pass"]

    def apply(self, action):
        self.winner = 0 if action == f"name {self.card}" else 1

    def view(self, seat):
        return {"number": self.number}

    def guess(self, view, events):
        self.number, self.card = view["number"], random.choice("abc")
"""

# Chance only sets the pile. Whoever leaves a multiple of 4 wins.
NIM = """
from arena_game import Rules

class Nim(Rules):
    has_secrets = False

    def start(self):
        self.pile = None

    def chance_outcomes(self):
        return ["9", "10", "11"] if self.pile is None else []

    def apply_chance(self, outcome):
        self.pile = int(outcome)

    def legal_actions(self):
        return [f"take {count}" for count in (1, 2, 3) if count <= self.pile]

    def apply(self, action):
        self.pile -= int(action[-1])
        if not self.pile:
            self.winner = self.seat
        self.end_turn()
"""
NIM_FEATURES = "def features(position, seat, rival): return [position.pile == n for n in range(12)]"


def add_guessing(add_game, rules=GUESSING):
    features = "def features(position, seat, rival): return [0]"
    game = add_game("guessing", {"game.toml": "", "rules.py": rules, "evaluator.py": features})
    layer = Layer(np.zeros((1, 2), "f4"), np.zeros(2, "f4"))
    network = Network(np.zeros(1, "f4"), np.ones(1, "f4"), [layer])
    weights = Weights(("careful", "careless"), [Fitted(network, {2: [1, 0]})])
    (game.folder / "evaluator.npz").write_bytes(weights.to_bytes())
    return game


def played(game, players, seed, choose=None):
    """A game in which `choose(state)` makes every move, or else a seeded lot."""
    rng = random.Random(seed)
    state = game.deal(players, rng.randbytes(32))
    while not state.over:
        state.apply(choose(state) if choose else rng.choice(state.legal_actions()))
    return GameRecord.of(game, state)


def played_by(game, names, deals=1):
    """The first leg of some deals between the luck benchmark's bots of these names."""
    seed = zlib.crc32(" ".join(names).encode()).to_bytes(32)
    dealt = dealt_games(game, len(names), seed, range(deals), 0)
    return [_play_game(game, names, each, seed) for each in dealt]
