"""OpenSpiel's games for tests, and records replayed in OpenSpiel with none of the arena's code."""

import re

import pyspiel

from engine.programs import house_bots, house_program
from engine.referee import Contender, Limits, play_match
from engine.sandbox import Sandbox


def folder_files(string, more=""):
    return {"game.toml": f'openspiel = "{string}"\n{more}'}


def house_match(game, deals, players=None):
    """A sandboxed match of the game's house bots."""
    names = (house_bots(game.slug) * 6)[: players or game.table_sizes[0]]
    bots = [Contender(name, house_program(game.slug, name)) for name in names]
    limits = Limits(move_ms=20, reserve_ms=2000)
    return play_match(game, bots, deals=deals, seed=bytes(32), limits=limits, launcher=Sandbox())


def returns_in_openspiel(string, record):
    game = pyspiel.load_game(string)
    state = game.new_initial_state()
    chance, actions = list(record.chance), list(record.actions)
    if not (state.is_chance_node() or _has_chance(game)):
        chance, actions = [], chance + actions  # an opening

    def number_of(player, names):
        name = names.pop(0)
        if numbered := re.search(r" #(\d+)$", name):
            return int(numbered[1])
        legal = state.legal_actions() if player < 0 else state.legal_actions(player)
        named = {state.action_to_string(player, each): each for each in legal}
        return next(named[name + mark] for mark in ("", "+", "#") if name + mark in named)

    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(number_of(state.current_player(), chance))
            continue
        if state.is_simultaneous_node():
            seats = range(record.players)
            state.apply_actions(
                [number_of(s, actions) if state.legal_actions(s) else -1 for s in seats]
            )
        else:
            state.apply_action(number_of(state.current_player(), actions))
    assert not chance + actions
    return state.returns()


def _has_chance(game):
    is_explicit = game.get_type().chance_mode == pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC
    return is_explicit and game.max_chance_outcomes() > 0
