"""Whether a game can be reviewed here and now."""

from functools import lru_cache

from arena_game import GAMES
from engine.review import reviewer_digest, why_no_review
from tournaments.reviews.subjects import Subject
from tournaments.spaces.current import current_space

SWITCHED_OFF = "The organiser has switched game reviews off."

# A process keeps the code and weights that it has loaded, so it reads their files only once too.
_digest = lru_cache(maxsize=32)(reviewer_digest)


def reviewer_of(game: str) -> str:
    """The digest of all that decides a review of the game in this process."""
    return _digest(GAMES[game])


def why_not_offered(subject: Subject) -> str:
    """Why its review can be neither made nor read, or else ""."""
    if not current_space().offers_reviews:
        return SWITCHED_OFF
    if reason := subject.known.why_unavailable(subject.edition, subject.players):
        return f"{reason} So there is no review."
    if not subject.known.is_here:
        return f"This host does not have the server's rules of {subject.known}."
    return why_no_review(GAMES[subject.game])
