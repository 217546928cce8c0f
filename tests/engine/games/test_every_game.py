"""The checks for any game, and those that need a model of a built-in game's pieces."""

import json
import random
from collections import defaultdict

import pytest

from arena_game import GAMES, RulesError
from engine.conformance import check_game

from .models import MODELS
from .playing import play, random_game, random_steps, seed

DEALS = range(4)

every_table = pytest.mark.parametrize(
    ("game", "players"),
    [
        pytest.param(game, players, id=f"{slug}-{players}")
        for slug, game in GAMES.items()
        for players in game.table_sizes
    ],
)


def sent_to(state, seat):
    """As text, so that the order of keys counts too."""
    legal = state.legal_actions() if state.seat == seat else []
    return json.dumps([state.view(seat), state.events(seat), legal])


def moments_of_each_kind(actions, generator):
    """Indexes of a few actions for each verb, so that rare choices are examined too."""
    by_verb = defaultdict(list)
    for index, action in enumerate(actions):
        by_verb[action.split()[0]].append(index)
    return sorted({index for found in by_verb.values() for index in generator.choices(found, k=3)})


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_it_passes_the_checks_for_any_game(game):
    report = check_game(game, effort=3)
    assert report.problems == report.warnings == [], report.text()
    assert {"play", "records", "samples", "secrets", "scene"} <= set(report.passed)


@every_table
def test_pieces_are_conserved(game, players):
    pieces = MODELS[game.slug].pieces
    for number in DEALS:
        state = game.deal(players, seed(number))
        at_start = pieces(state)
        assert all(pieces(state) == at_start for _ in random_steps(state, number))


@every_table
def test_changing_what_a_seat_cannot_know_never_changes_what_it_is_sent(game, players):
    generator = random.Random(0)
    for number in DEALS:
        finished = random_game(game, players, number)
        state = game.deal(players, seed(number))
        for length in moments_of_each_kind(finished.actions, generator):
            play(state, *finished.actions[len(state.actions) : length])
            for seat in (state.seat, generator.randrange(players)):
                twin = MODELS[game.slug].twin(finished, length, seat, generator)
                assert sent_to(twin, seat) == sent_to(state, seat)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("players", [-1, 1, 7])
def test_a_table_of_the_wrong_size_is_refused(game, players):
    with pytest.raises(RulesError, match="2 to 6 seats"):
        game.deal(players, seed(0))
