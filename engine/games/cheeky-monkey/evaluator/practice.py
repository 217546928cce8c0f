"""Plays practice games side by side, so that numpy judges many positions at once."""

import random
from collections.abc import Generator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from engine.luck.features import Values

from ..rules.chips import RecordedDraws, SeededDraws
from ..rules.state import CheekyMonkeyState
from .outlook import Outlook
from .players import LATE, TO_WIN, AskNetwork, AskPoints, Player, Question, any_sort
from .positions import Watcher, as_positions, outcomes, seats_at

LIKE_RIVALS = 0.6  # the share of tables with one sort of player, since ladders pair equal bots
LONGEST_ENDING = 10  # late turns; a few longer games would keep all the others waiting


class Start(NamedTuple):
    game: Watcher
    seats: list[Player]


def practice_games(
    players: int, style: str, count: int, endings: int, rng: random.Random, values: Values
) -> list[Watcher]:
    """Whole games, and then endings that start at the late turns of those."""

    def new_table() -> Start:
        sorts = [any_sort(style, rng) for _ in range(players)]
        if rng.random() < LIKE_RIVALS:
            sorts = sorts[:1] * players
        # At a larger table the network has too many pairs to judge for every choice.
        seats = [Player(sort, style == TO_WIN and players == 2, rng) for sort in sorts]
        return Start(Watcher(CheekyMonkeyState(players, RecordedDraws([]))), seats)

    def play_from(starts: list[Start], late: list[Start] | None) -> list[Watcher]:
        games = [Start(start.game.branch(), start.seats) for start in starts]
        for game, _ in games:
            game.state.draws = SeededDraws(rng.randbytes(32))
        _side_by_side([_play(game, late) for game in games], values)
        return [game for game, _ in games]

    late: list[Start] = []
    tables = [new_table() for _ in range(count)]
    whole = play_from(tables, late)
    return whole + play_from(rng.choices(late or tables, k=endings), None)


def _play(start: Start, late: list[Start] | None) -> Generator[Question, list[Any], None]:
    """Play to the end, and add the start of each late turn to `late`."""
    game, state = start.game, start.game.state
    late_turns = 0
    while not state.over:
        if not state.front and sum(state.bag.values()) <= LATE:
            late_turns += 1
            if late is not None and late_turns <= LONGEST_ENDING:
                late.append(Start(game.branch(), start.seats))
        player = start.seats[state.seat]
        actions = yield from player.choose(game, is_hurried=late_turns > LONGEST_ENDING)
        for action in actions:
            game.apply(action)
        # No draw leads to these positions, and yet such a player asks what they are worth.
        is_asked = player.plays_to_win and actions[0].startswith(("stop", "swap"))
        if is_asked and 0 < sum(state.bag.values()) <= LATE and not state.over:
            game.note_position()


def _side_by_side(plays: list[Generator[Question, list[Any], None]], values: Values) -> None:
    """Play the games to their ends, and answer the questions of all of them at once."""
    asked = {play: question for play in plays if (question := next(play, None))}
    while asked:
        questions = list(asked.values())
        of_points = iter(_points([each for each in questions if isinstance(each, AskPoints)]))
        of_network = iter(_worth([q for q in questions if isinstance(q, AskNetwork)], values))
        waiting, asked = asked, {}
        for play, question in waiting.items():
            answers = of_points if isinstance(question, AskPoints) else of_network
            with suppress(StopIteration):
                asked[play] = play.send([next(answers) for _ in question.rows])


def _points(questions: list[AskPoints]) -> list[Any]:
    if not questions:
        return []
    positions = as_positions([row for each in questions for row in each.rows])
    rivals = np.arange(1, seats_at(positions))
    outlook = Outlook(positions, np.zeros_like(rivals), rivals)
    by_rival = np.array([outlook.prospects.sum(axis=1), outlook.gain, outlook.risk])
    return list(by_rival.mean(axis=1).T.tolist())


def _worth(questions: list[AskNetwork], values: Values) -> list[Any]:
    if not questions:
        return []
    rows = as_positions([row for each in questions for row in each.rows])
    found = outcomes(rows, [draws for each in questions for draws in each.drawing])
    seats = np.repeat([each.seat for each in questions for _ in each.rows], found.sizes)
    leads = values(found.positions)[np.arange(len(seats)), seats].sum(axis=1)
    return list(np.add.reduceat(found.odds * leads, np.cumsum(found.sizes) - found.sizes).tolist())
