"""Reviews recorded games: chances, luck and mistakes. See docs/reviews.md.

numpy is slow to load, so only the making of a review imports it.
"""

import hashlib
from collections.abc import Callable, Collection

from arena_game import GAMES, Game
from arena_game.folders import EVALUATOR, REVIEW, WEIGHTS, files_of
from arena_game.rules_game import RulesGame
from engine.records import GameRecord
from engine.review.results import FaultCost, GameReview, Grade, NoReviewError, Verdict
from engine.review.summary import KindOfMistake, Summary, summarise

__all__ = [
    "FaultCost",
    "GameReview",
    "Grade",
    "KindOfMistake",
    "NoReviewError",
    "Summary",
    "Verdict",
    "review_game",
    "reviewer_digest",
    "summarise",
    "why_no_review",
]

METHOD = 1  # raise it with any change to the reviews that the same game's folder gives


def why_no_review(game: Game) -> str:
    """Why its games cannot be reviewed, or "" if they can. It looks only at which files exist."""
    start = f"Games of {game.title} cannot be reviewed, because"
    if not (game.folder / WEIGHTS).is_file():
        return f"{start} the game has no evaluator to judge its positions."
    if not game.can_sample:
        return f"{start} its rules cannot guess what a seat does not see. They need `guess`."
    if not isinstance(game, RulesGame) and not files_of(game.folder, *REVIEW):
        return f"{start} its folder has no review.py to show its moves to the evaluator."
    return ""


def reviewer_digest(game: Game) -> str:
    """Names the method and the game's files that decide a review. It changes when they do."""
    digest = hashlib.sha256(game.digest.encode())
    for name, content in files_of(game.folder, *EVALUATOR, *REVIEW).items():
        digest.update(f"{name} {len(content)} ".encode() + content)
    return f"{METHOD}-{digest.hexdigest()[:16]}"


def review_game(
    record: GameRecord,
    seats: Collection[int] | None = None,
    check: Callable[[], object] = lambda: None,
) -> GameReview:
    """Review a true record, and judge the moves of these seats, or of all.

    The bots' names play no part. `check` is called now and then, and may raise to stop the work.
    Raises NoReviewError, or GameError if the game's own code fails.
    """
    from engine.review.loading import adviser_of
    from engine.review.reviewing import review

    adviser = adviser_of(GAMES[record.game], record.players)
    return review(adviser, record, range(record.players) if seats is None else seats, check)
