"""Games are dealt several at a time, and each is as if it had been dealt alone."""

from arena_game import GAMES
from engine.referee import seeds
from engine.referee.dealing import DEALT_AT_ONCE, dealt_games
from engine.referee.seating import contenders_for

GAME, SEED = GAMES["hungry-monkey"], bytes(32)


def test_each_deal_comes_once_with_its_own_cards_seats_and_seeds():
    deals = range(5, 8 + 2 * DEALT_AT_ONCE)
    games = list(dealt_games(GAME, 3, SEED, deals, leg=1))
    assert [(each.deal, each.leg) for each in games] == [(deal, 1) for deal in deals]
    for deal, _, state, contenders, bot_seeds in games:
        assert state.chance == GAME.deal(3, seeds.deal_seed(SEED, deal)).chance
        assert contenders == contenders_for(3, deal, 1)
        assert bot_seeds == [seeds.bot_seed(SEED, deal, seat) for seat in range(3)]


def test_a_long_match_is_not_dealt_all_at_once():
    assert next(dealt_games(GAME, 2, SEED, range(10**12), leg=0)).deal == 0
