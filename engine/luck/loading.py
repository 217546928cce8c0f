"""Finds the features and the weights that a game's folder gives it."""

import hashlib
from functools import lru_cache

from arena_game import Game, GameFolderError
from arena_game.catalogue import import_part, subclass_in
from arena_game.folders import EVALUATOR, WEIGHTS, files_of
from arena_game.rules_game import RulesGame
from engine.luck.evaluator import Evaluator
from engine.luck.features import Features
from engine.luck.rules_features import RulesFeatures
from engine.luck.weights import Weights


def features_of(game: Game) -> Features | None:
    """The subclass in its evaluator.py, or else one made from that file's function `features`."""
    module = import_part(game.slug, "evaluator")
    if module is None:
        return None
    names = vars(module)
    if any(isinstance(each, type) and issubclass(each, Features) for each in names.values()):
        features: Features = subclass_in(game.slug, module, Features)(game)
        return features
    if not isinstance(game, RulesGame):
        reason = "it is not written with Rules, so its evaluator must hold a subclass of Features."
    elif not game.has_chance:
        reason = "it has an evaluator, but no chance, and so no luck to measure."
    elif not callable(names.get("features")):
        reason = "its evaluator must hold a function features(position, seat, rival)."
    else:
        return RulesFeatures(game, module.features)
    raise GameFolderError.of(game.folder, reason)


@lru_cache(maxsize=32)
def load_evaluator(game: Game) -> Evaluator:
    """The evaluator of a game that has a weights file."""
    features = features_of(game)
    if features is None:
        raise GameFolderError.of(game.folder, f"it has {WEIGHTS}, but no evaluator.py.")
    try:
        files = files_of(game.folder, *EVALUATOR)
        weights = Weights.from_bytes(files[WEIGHTS])
    except Exception as error:  # a damaged archive fails in many ways
        reason = f"its {WEIGHTS} cannot be read: {error}. Make it again with `arena fit-evaluator`."
        raise GameFolderError.of(game.folder, reason) from error
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(f"{name} {len(content)} ".encode() + content)
    return Evaluator(features, weights, digest.hexdigest())
