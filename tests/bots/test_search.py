"""house:search, the default anchor."""

import hashlib
import random
from statistics import fmean

import pytest

from arena_game import GAMES
from bots.house.search_bot import CUT_SHORT, GAME_FAILED, Search
from engine.programs import house_bots
from engine.referee import Limits
from tests.engine.conformance.flaws import BIDS, C4, POKER, planted
from tests.engine.games.playing import seed
from tests.engine.referee.cast import faults, house, play
from tests.support.examples import EXAMPLES
from tests.support.games import COUNTING

NO_HURRY = 10**6


def games_against_random(game, players, count):
    """The search bot's seat and the finished game."""
    for number in range(count):
        state, seat = game.deal(players, seed(number)), number % players
        search, rivals = Search(game, seat), random.Random(number)
        random.seed(number)
        while not state.over:
            legal = state.legal_actions()
            if state.seat == seat and len(legal) > 1:
                search.events = list(state.events(seat))
                [action] = search.reply(state.view(seat), legal, NO_HURRY).values()
            else:
                action = rivals.choice(legal)
            state.apply(action)
        yield seat, state


def share_of_rivals_beaten(games):
    """A tie counts half."""
    return fmean(
        (rank > state.ranks()[seat]) + (rank == state.ranks()[seat]) / 2
        for seat, state in games
        for rival, rank in enumerate(state.ranks())
        if rival != seat
    )


def fingerprint(games):
    return hashlib.sha256(repr([state.actions for _, state in games]).encode()).hexdigest()[:12]


def test_who_gets_it_and_what_is_the_anchor(add_game):
    assert (
        house_bots("cheeky-monkey") == house_bots("hungry-monkey") == ["expert", "greedy", "random"]
    )
    own = {"house/mine.py": "pass"}
    for slug, files, copy_of, anchor, names in [
        ("plain", {}, EXAMPLES[C4], "search", ["random", "search"]),
        ("more", own, EXAMPLES[C4], "search", ["mine", "random", "search"]),
        ("own", own | {"game.toml": 'anchor = "mine"'}, EXAMPLES[C4], "mine", ["mine", "random"]),
        ("unsampled", COUNTING, None, "random", ["random"]),
    ]:
        assert (add_game(slug, files, copy_of=copy_of).anchor, house_bots(slug)) == (anchor, names)


def test_it_beats_random_by_ranks_and_its_play_never_changes(add_game):
    games = list(games_against_random(add_game(C4, copy_of=EXAMPLES[C4]), 2, 30))
    assert share_of_rivals_beaten(games) > 0.85
    assert fingerprint(games) == "cf4db4350a49"


def test_it_beats_random_by_points_and_its_play_never_changes(add_game):
    games = list(games_against_random(add_game(POKER, copy_of=EXAMPLES[POKER]), 4, 150))
    assert fmean(state.scores()[seat] for seat, state in games) > 0.6
    assert fingerprint(games) == "1485c2fb2fab"


def test_it_beats_random_at_six_seats(add_game):
    game = add_game(BIDS, {"game.toml": "seats = 6"}, copy_of=EXAMPLES[BIDS])
    games = games_against_random(game, 6, 24)
    assert share_of_rivals_beaten(games) > 0.55


def test_a_longer_clock_does_not_change_its_play(add_game):
    add_game(C4, copy_of=EXAMPLES[C4])
    bots = house("search", C4), house("random", C4)
    short, long = (play(*bots, game=C4, deals=2, limits=Limits(ms, 25 * ms)) for ms in (50, 5000))
    assert short.records == long.records


def test_it_keeps_to_the_clock_when_one_call_to_the_rules_takes_longer(add_game, tmp_path):
    slow = "for _ in range(10**8): pass\n        unseen = "
    add_game(POKER, copy_of=planted(tmp_path, POKER, "unseen = ", slow))
    bots = house("search", POKER), house("random", POKER)
    match = play(*bots, game=POKER, deals=2, limits=Limits(move_ms=5, reserve_ms=100))
    assert faults(match) == []
    assert {move.note for move in match.bots[0].moves} == {CUT_SHORT}


@pytest.mark.parametrize("players", [2, 6])
def test_it_plays_a_game_on_the_full_contract(players):
    state = GAMES["hungry-monkey"].deal(players, seed(0))
    reply = Search(GAMES["hungry-monkey"], 0).reply(state.view(0), state.legal_actions(), NO_HURRY)
    assert list(reply) == ["action"]
    assert reply["action"] in state.legal_actions()


def test_it_plays_on_if_the_games_code_fails_in_a_search(add_game, tmp_path, capsys):
    game = add_game(
        POKER, copy_of=planted(tmp_path, POKER, "in DECK if card != view", "in 0 if view")
    )
    state = game.deal(2, seed(0))
    reply = Search(game, 0).reply(state.view(0), state.legal_actions(), NO_HURRY)
    assert (reply["action"] in state.legal_actions(), reply["note"]) == (True, GAME_FAILED)
    assert "TypeError" in capsys.readouterr().err
