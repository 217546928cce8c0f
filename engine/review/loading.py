"""Finds the Adviser that a game's folder gives it."""

from functools import lru_cache

from arena_game import Game
from arena_game.catalogue import import_part, subclass_in
from engine.luck.loading import load_evaluator
from engine.luck.rules_features import RulesFeatures
from engine.review import why_no_review
from engine.review.adviser import Adviser
from engine.review.results import NoReviewError
from engine.review.rules_adviser import RulesAdviser


@lru_cache(maxsize=64)
def adviser_of(game: Game, players: int) -> Adviser:
    """The subclass in its review.py, or else the one for Rules. Raises NoReviewError."""
    if reason := why_no_review(game):
        raise NoReviewError(reason)
    evaluator = load_evaluator(game)
    if players not in evaluator.table_sizes:
        raise NoReviewError(
            f"Games of {game.title} for {players} seats cannot be reviewed, because its evaluator "
            "was not fitted at that table size."
        )
    valuer, module = evaluator.valuer(players), import_part(game.slug, "review")
    names = vars(module) if module else {}
    has_own = any(isinstance(each, type) and issubclass(each, Adviser) for each in names.values())
    if module and has_own:
        adviser: Adviser = subclass_in(game.slug, module, Adviser)(valuer)
        return adviser
    if not isinstance(evaluator.features, RulesFeatures):
        raise NoReviewError(
            f"Games of {game.title} cannot be reviewed, because its evaluator is a subclass of "
            "Features, and its folder has no review.py with a subclass of Adviser."
        )
    return RulesAdviser(valuer, names.get("mistake"))
