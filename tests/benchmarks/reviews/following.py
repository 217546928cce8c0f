"""A player that follows a review's advice. It is nearly a strong bot, so it stays in the tests."""

import hashlib

import numpy as np

from arena_game import GAMES
from engine.luck import evaluator_of
from engine.records import GameRecord
from engine.referee.dealing import dealt_games
from engine.referee.scoring import finishes_of
from engine.review.judging import Decision, judge
from engine.review.loading import adviser_of
from engine.scoring import game_scores
from tests.benchmarks.luck.bots import Bot

GAMES_AT_ONCE = 100


def paired_deals(slug, players, deals, seed):
    """Every leg of some deals, by deal and leg."""
    digest = hashlib.sha256(f"review benchmark {seed}".encode()).digest()
    legs = [dealt_games(GAMES[slug], players, digest, range(deals), leg) for leg in range(players)]
    return [leg for deal in zip(*legs, strict=True) for leg in deal]


def followed_games(slug, rival, players, deals, seed):
    """Records and the follower's seats. It proposes house:greedy's move, and plays the `best`."""
    dealt = paired_deals(slug, players, deals, seed)
    for first in range(0, len(dealt), GAMES_AT_ONCE):
        _play_side_by_side(slug, rival, dealt[first : first + GAMES_AT_ONCE])
    return [(GameRecord.of(GAMES[slug], each.state), each.contenders.index(0)) for each in dealt]


def _play_side_by_side(slug, rival, dealt):
    adviser = adviser_of(GAMES[slug], dealt[0].state.players)
    playing = [_decisions(slug, rival, game) for game in dealt]
    asked = {game: decision for game in playing if (decision := next(game, None))}
    while asked:
        verdicts, waiting, asked = judge(adviser, list(asked.values())), asked, {}
        for game, verdict in zip(waiting, verdicts, strict=True):
            if decision := game.send(verdict.best):
                asked[game] = decision


def _decisions(slug, rival, game):
    """Play a game, and yield each choice of the follower for its answer. Then yield None."""
    state, seated = game.state, zip(game.contenders, game.bot_seeds, strict=True)
    bots = [Bot(slug, rival if contender else "greedy", seed) for contender, seed in seated]
    while not state.over:
        legal = state.legal_actions()
        action = bots[state.seat].choose(state) if len(legal) > 1 else legal[0]
        if len(legal) > 1 and game.contenders[state.seat] == 0:
            action = yield Decision.of(state, action)
        state.apply(action)
    yield None


def scores_by_deal(games):
    """The mean score of these seats in each deal: as played, and with the luck taken out."""
    records, seats = zip(*games, strict=True)
    game, players = GAMES[records[0].game], records[0].players
    raw = np.array([game_scores(finishes_of(record, game.points))[seat] for record, seat in games])
    evaluator = evaluator_of(game)
    by_control = evaluator.luck(records)[range(len(games)), :, seats].sum(axis=2)
    luck = by_control @ evaluator.betas(players) / (2 * players - 2)
    return [each.reshape(-1, players).mean(axis=1) for each in (raw, raw - luck)]


def interval(scores):
    """The mean, and half the width of its 95% interval."""
    return scores.mean(), 1.96 * scores.std(ddof=1) / len(scores) ** 0.5
