"""A bot's notes and faults, arranged as the replay viewer takes them."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from engine.referee.match import BotResult
from engine.replay import Annotation


def annotations_by_game(bots: Iterable[BotResult]) -> dict[tuple[int, int], dict[int, Annotation]]:
    """By deal and leg, and then by the index of the action."""
    games: dict[tuple[int, int], dict[int, Annotation]] = defaultdict(dict)
    for bot in bots:
        for move in bot.moves:
            games[move.deal, move.leg][move.at] = Annotation(move.note, move.ms, move.log)
        for fault in bot.faults:
            game = games[fault.deal, fault.leg]
            game[fault.at] = replace(game.get(fault.at, Annotation()), fault=fault.explanation)
    return dict(games)
