"""What must hold for every game at every table size, under seeded random play."""

import json
import random
from collections import defaultdict

import pytest

from arena_game import GAMES, IllegalActionError, RulesError
from engine.records import GameRecord, decode_record, encode_records, replay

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


@every_table
def test_pieces_are_conserved(game, players):
    pieces = MODELS[game.slug].pieces
    for number in DEALS:
        state = game.deal(players, seed(number))
        at_start = pieces(state)
        assert all(pieces(state) == at_start for _ in random_steps(state, number))


@every_table
def test_there_are_distinct_legal_actions_until_the_game_ends_with_ranks(game, players):
    for number in DEALS:
        for state in random_steps(game.deal(players, seed(number)), number):
            legal = state.legal_actions()
            assert bool(legal) != state.over
            assert len(set(legal)) == len(legal)
            assert len(state.actions) < 5000
        ranks = sorted(state.ranks())
        assert ranks == [ranks.index(rank) + 1 for rank in ranks]
        assert len(ranks) == players


@every_table
def test_a_record_replays_to_the_same_game(game, players):
    for number in DEALS:
        state = random_game(game, players, number)
        record = GameRecord.of(game, state)
        again = replay(decode_record(encode_records([record])))
        assert GameRecord.of(game, again) == record
        assert all(sent_to(again, seat) == sent_to(state, seat) for seat in range(players))


@every_table
def test_the_seed_decides_the_chance(game, players):
    first, same, other = (random_game(game, players, number).chance for number in (1, 1, 2))
    assert first == same != other


@every_table
def test_an_illegal_action_changes_nothing(game, players):
    undisturbed = random_game(game, players, 0)
    attempts = {*undisturbed.actions, "", "DRAW", "draw ", "steal -1", "play", "reveal 9"}
    for state in random_steps(game.deal(players, seed(0)), 0):
        for action in attempts.difference(state.legal_actions()):
            with pytest.raises(IllegalActionError):
                state.apply(action)
    assert GameRecord.of(game, state) == GameRecord.of(game, undisturbed)
    assert sent_to(state, 0) == sent_to(undisturbed, 0)


@every_table
def test_later_moves_change_no_view_or_event_already_given(game, players):
    given = []
    for state in random_steps(game.deal(players, seed(0)), 0):
        since = max(len(state.actions) - 1, 0)
        message = [state.view(state.seat), state.events(state.seat, since)]
        given.append((message, json.dumps(message)))
    assert all(message == json.loads(text) for message, text in given)


@every_table
def test_an_uncopied_view_shows_what_a_view_does(game, players):
    for state in random_steps(game.deal(players, seed(0)), 0):
        assert json.dumps(state.uncopied_view(state.seat)) == json.dumps(state.view(state.seat))


@every_table
def test_every_seat_gets_one_event_for_each_action(game, players):
    state = random_game(game, players, 0)
    for seat in range(players):
        assert len(state.events(seat)) == len(state.actions)
        assert state.events(seat, 7) == state.events(seat)[7:]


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
