"""Which games can be played, and getting their rules."""

from django.core.exceptions import ValidationError

from arena_game import GAMES, Game
from engine.programs.program import quoted
from tournaments.games.models import KnownGame


class UnavailableError(Exception):
    """This process lacks the rules that something was played under. The message says why."""


def known_games() -> dict[str, KnownGame]:
    """By slug, in order. Until the server has stored a game's row, this process's game counts."""
    stored = KnownGame.objects.in_bulk()
    slugs = sorted({*stored, *GAMES})
    return {slug: stored.get(slug) or KnownGame.of(GAMES[slug]) for slug in slugs}


def known_game(slug: str) -> KnownGame:
    """A slug that the arena has never had counts as a game that is not installed."""
    return known_games().get(slug) or KnownGame(slug=slug, title=slug, installed=False)


def open_games() -> dict[str, Game]:
    """By slug, those that take new uploads, ladders, tournaments and games."""
    known = known_games().values()
    return {each.slug: GAMES[each.slug] for each in known if each.is_open and each.is_here}


def require_open(slug: str) -> KnownGame:
    """Raise ValidationError unless something new may begin in this game."""
    known = known_games().get(slug)
    if known is None:
        advice = f" Choose {' or '.join(games)}." if (games := open_games()) else ""
        raise ValidationError(f"game: There is no game {quoted(slug)}.{advice}")
    if reason := known.why_closed():
        raise ValidationError(reason)
    _require_here(known)
    return known


def rules_of(slug: str, edition: int | None = None, seats: int | None = None) -> Game:
    """The game as the server has it. Raises UnavailableError unless this process has the same."""
    known = known_game(slug)
    if reason := known.why_unavailable(edition, seats):
        raise UnavailableError(reason)
    _require_here(known)
    return GAMES[slug]


def _require_here(known: KnownGame) -> None:
    if not known.is_here:
        raise UnavailableError(f"This host does not have the server's rules of {known}.")
