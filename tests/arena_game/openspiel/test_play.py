"""OpenSpiel's games in the checks and the sandbox, and what their seats are sent."""

import random

import pytest

from arena_game import HIDDEN
from arena_game.openspiel.game import SpielGame
from engine.conformance import check_game
from engine.programs import Program
from engine.records import GameRecord, check_record
from engine.referee import Contender, Limits, play_match
from engine.sandbox import Sandbox
from engine.sandbox import openspiel as sandbox_openspiel
from tests.support.openspiel import folder_files, house_match, returns_in_openspiel

NAMED = ["connect_four", "othello", "chess", "backgammon"]
NAMED += ["leduc_poker", "liars_dice", "hearts", "goofspiel"]
MODEL_BOT = """
from arena_kit import run, sample_state

def choose(view, legal):
    spiel = sample_state().position.spiel
    assert spiel.observation_string(view["seat"]) == view["observation"]
    assert spiel.legal_actions() == view["legal_ids"]
    return legal[0]

run(choose)
"""


def sent_to(seat, state):
    return state.view(seat), state.events(seat), state.seat == seat and state.legal_actions()


def played(string, chance, actions=(), players=2):
    state = SpielGame(string, [players]).replay(players, chance)
    for action in actions:
        state.apply(action)
    return state


@pytest.mark.parametrize("string", NAMED)
def test_it_passes_the_checks_and_its_records_replay_in_openspiel(add_game, string):
    game = add_game("spiel", folder_files(string, "seats = [2, 3]" * (string == "goofspiel")))
    assert check_game(game, effort=0.1).problems == []
    match = house_match(game, deals=1)
    assert not any(bot.faults for bot in match.bots)
    assert match.records
    for record in match.records:
        check_record(record)
        assert returns_in_openspiel(string, record) == record.scores


@pytest.mark.parametrize(
    ("string", "players"),
    [
        ("oshi_zumo(coins=20)", 2),
        ("goofspiel(imp_info=True,num_cards=4,players=3)", 3),
        ("goofspiel(points_order=descending)", 2),
        ("repeated_game(stage_game=matrix_rps(),num_repetitions=20)", 2),
        ("chess(chess960=True)", 2),
        ("snake(players=4)", 4),
    ],
)
def test_other_forms_of_game_replay_in_openspiel(string, players):
    game, choices = SpielGame(string, [players]), random.Random(0)
    game.slug = "spiel"
    state = game.deal(players, bytes(32))
    while not state.over:
        state.apply(choices.choice(state.legal_actions()))
    assert state.chance
    assert returns_in_openspiel(string, GameRecord.of(game, state)) == state.scores()


def test_a_seat_is_sent_its_own_card_and_not_its_rivals():
    one, other = (
        played("leduc_poker", ["Chance outcome:" + card, "Chance outcome:5"], ["Raise"])
        for card in "02"
    )
    assert sent_to(1, one) == sent_to(1, other)
    assert sent_to(0, one) != sent_to(0, other)
    assert one.events(1) == [{"seat": 0, "action": "Raise"}]


def test_a_simultaneous_move_is_hidden_until_all_have_moved():
    one, other = (SpielGame("goofspiel", [2]).deal(2, bytes(32)) for _ in range(2))
    bids = one.legal_actions()
    one.apply(bids[0])
    other.apply(bids[1])
    assert sent_to(1, one) == sent_to(1, other)
    one.apply(answer := one.legal_actions()[3])
    assert one.events(1)[1]["actions"] == [bids[0], answer]


def test_bids_that_openspiel_keeps_secret_stay_so():
    state = SpielGame("goofspiel(imp_info=True)", [2]).deal(2, bytes(32))
    for _ in range(2):
        state.apply(state.legal_actions()[0])
    assert state.events(0)[1] == {"seat": 1, "action": HIDDEN}


def test_the_name_of_a_move_does_not_show_a_hidden_king():
    state = played("dark_chess", [], ["e4", "f5"])
    assert "Qh5" in state.legal_actions()
    assert state.events(state.seat)[1]["action"] == HIDDEN


def test_in_hearts_passed_cards_are_hidden_and_played_cards_are_not():
    hidden_by_direction = {}
    for seed in range(12):
        state = SpielGame("hearts", [4]).deal(4, seed.to_bytes(32))
        while not state.over:
            state.apply(state.legal_actions()[0])
        seen = [event["action"] for event in state.events(0)]
        assert seen[-52:] == state.actions[-52:]
        hidden_by_direction[state.chance[0]] = seen.count(HIDDEN)
    assert hidden_by_direction == {"No Pass": 0, "Left": 9, "Across": 9, "Right": 9}


@pytest.mark.parametrize("is_readable", [True, False])
def test_a_bot_has_the_forward_model_in_the_sandbox(add_game, monkeypatch, is_readable):
    if not is_readable:
        monkeypatch.setattr(sandbox_openspiel, "bubblewrap_can_read", lambda file: False)
    game = add_game("spiel", folder_files("pig(winscore=10,horizon=20,players=2)"))
    bot = Contender("model", Program({"main.py": MODEL_BOT.encode()}, "main.py"))
    match = play_match(
        game, [bot, bot], deals=1, seed=bytes(32), limits=Limits(), launcher=Sandbox()
    )
    assert match.decisions
    assert not any(bot.faults for bot in match.bots)


@pytest.mark.parametrize("string", ["dark_hex", "misere(game=phantom_ttt())"])
def test_where_events_count_a_rivals_tries_so_does_openspiel(string):
    assert "obstype=reveal-numturns" in str(SpielGame(string, [2]).variants[2].spiel)
