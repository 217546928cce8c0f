"""A small game with an evaluator: the dice game that `arena new-game` writes."""

import numpy as np

from engine.luck.network import Layer, Network
from engine.luck.weights import Fitted, Weights
from engine.new_game import new_game_files

FEATURES = """
def features(position, seat, rival):
    own = position.banked[seat] + position.at_risk * (position.seat == seat)
    return [own, position.banked[rival], position.at_risk, position.seat == seat]
"""


def weights_by_hand():
    """A network of one layer, which values the lead in points."""
    lead = np.array([[0.05, 0.03], [-0.05, -0.03], [-0.01, 0], [0.1, 0.1]], np.float32)
    network = Network(np.zeros(4, "f4"), np.ones(4, "f4"), [Layer(lead, np.zeros(2, "f4"))])
    betas = {size: [0.5, 0.5] for size in (2, 3, 4)}
    return Weights(("careful", "careless"), [Fitted(network, betas)]).to_bytes()


def add_dice(add_game, slug="dice", features=FEATURES, fitted=True, goal=30, seats=(2, 3, 4)):
    files = {name: data.decode() for name, data in new_game_files(slug).items()}
    files["rules.py"] = files["rules.py"].replace("GOAL = 30", f"GOAL = {goal}")
    files["game.toml"] = files["game.toml"].replace("[2, 3, 4]", str(list(seats)))
    game = add_game(slug, files | {"evaluator.py": features})
    if fitted:
        (game.folder / "evaluator.npz").write_bytes(weights_by_hand())
    return game
