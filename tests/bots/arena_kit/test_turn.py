import pytest

from arena_kit import ask, cheeky_monkey, history, hungry_monkey, note, sample_state
from arena_kit.games import GAMES
from tests.engine.games.playing import play, seed


@pytest.mark.parametrize("kit", [cheeky_monkey, hungry_monkey])
def test_ask_shows_a_bot_the_game_as_the_seat_to_move_sees_it(kit):
    state = GAMES[kit.GAME].deal(3, seed(0))
    play(state, state.legal_actions()[0])

    def choose(view, legal):
        assert view == state.view(state.seat) == kit.sample_state().view(state.seat)
        assert list(history()) == list(kit.history()) == state.events(state.seat)
        assert isinstance(sample_state(), kit.State)
        return legal[-1]

    assert ask(choose, kit.GAME, state) == state.legal_actions()[-1]


def test_a_bot_can_ask_another_about_a_sample_and_carry_on():
    def rival(view, legal):
        return sample_state().legal_actions()[0]

    def choose(view, legal):
        world = sample_state()
        for _ in range(20):
            world.apply(ask(rival, hungry_monkey.GAME, world))
        assert history() == ()
        return legal[0]

    state = GAMES[hungry_monkey.GAME].deal(2, seed(0))
    assert ask(choose, hungry_monkey.GAME, state) == state.legal_actions()[0]


def test_as_under_the_referee_a_bot_is_not_asked_for_a_forced_move():
    assert ask(pytest.fail, "cheeky-monkey", GAMES["cheeky-monkey"].deal(2, seed(0))) == "draw"


def test_the_kit_of_the_wrong_game_says_so():
    state = play(GAMES["cheeky-monkey"].deal(2, seed(0)), "draw")
    with pytest.raises(RuntimeError, match="kit for hungry-monkey, but the game is cheeky-monkey"):
        ask(lambda view, legal: hungry_monkey.sample_state(), "cheeky-monkey", state)


def test_a_call_between_moves_says_where_it_belongs():
    with pytest.raises(RuntimeError, match="inside the function given to run"):
        note("too soon")
