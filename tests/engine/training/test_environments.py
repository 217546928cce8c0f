"""The PettingZoo and Gymnasium environments."""

import json
import pickle
import random
import sys
from functools import partial

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from arena_game import GAMES, IllegalActionError, RulesError
from arena_kit import rl
from engine.programs import ProgramError
from engine.sandbox import HostError, Sandbox, SandboxError
from tests.engine.referee.cast import bot
from tests.engine.training.games import BUILT_IN, EVERY_KIND, install
from tests.support.openspiel import folder_files

pytestmark = pytest.mark.filterwarnings("error")

GAME = "cheeky-monkey"
TABLES = [(slug, 2) for slug in EVERY_KIND] + [(slug, n) for slug in BUILT_IN for n in (3, 4, 5, 6)]


def play_out(env, seed):
    """All that the agent is told in one game of seeded random moves."""
    generator = random.Random(seed)
    told, over = [env.reset(seed=seed)[0].tolist()], False
    while not over:
        observation, reward, over, _, info = env.step(generator.choice(list(env.choices)))
        assert np.flatnonzero(info["action_mask"]).tolist() == sorted(env.choices)
        told += [observation.tolist(), reward]
    return told


def seeded(env):
    """The checkers sample some actions with no seed of their own."""
    for space in getattr(env, "action_spaces", {}).values() or [env.action_space]:
        space.seed(0)
    return env


@pytest.mark.parametrize(("slug", "players"), TABLES)
def test_the_libraries_own_checks_pass_with_no_warning(add_game, slug, players):
    install(add_game, slug)
    api_test(seeded(rl.env(slug, players)), num_cycles=40)
    seed_test(partial(rl.env, slug, players), num_cycles=10)
    check_env(seeded(rl.gym_env(slug, "house:random", players)))


@pytest.mark.parametrize(("slug", "players"), [*TABLES[:6], (BUILT_IN[0], 6), (BUILT_IN[1], 4)])
def test_a_game_ends_with_the_arenas_scores_and_asks_only_for_choices(add_game, slug, players):
    env, generator, final = rl.env(install(add_game, slug), players), random.Random(0), {}
    env.reset(seed=0)
    state = env.game_state
    for agent in env.agent_iter():
        observation, reward, over, _, _ = env.last()
        legal = np.flatnonzero(observation["action_mask"])
        assert env.observation_space(agent).contains(observation)
        if over:
            final[agent] = reward
        else:
            assert (agent, reward) == (f"player_{state.seat}", 0)
            assert len(state.legal_actions()) > 1
            assert {env.choices[number] for number in legal} <= set(state.legal_actions())
            others = set(env.agents) - {agent}
            assert not any(env.observe(other)["action_mask"].any() for other in others)
        env.step(None if over else generator.choice(legal))
    rewards, ranks = [final[agent] for agent in env.possible_agents], state.ranks()
    if bounds := GAMES[slug].points_at(players):
        lead = (state.scores()[0] - state.scores()[1]) / (bounds[1] - bounds[0])
        assert rewards == pytest.approx([lead, -lead], abs=1e-6)
    else:
        leads = [sum(np.sign(other - own) for other in ranks) for own in ranks]
        assert rewards == pytest.approx([lead / (players - 1) for lead in leads])


def test_a_forbidden_action_loses_and_anything_else_is_refused():
    env, solo = rl.env(GAME), rl.gym_env(GAME, seat=1)
    for each in env, solo:
        with pytest.raises(RuntimeError, match=r"Call reset\(\) first"):
            each.step(0)
        each.reset(seed=0)
        for wrong in (None, -1, 21, 1.0, "draw"):
            with pytest.raises(IllegalActionError, match="a number from 0 to 20"):
                each.step(wrong)
    tuck = env.encoding.actions.index("tuck")
    env.step(tuck)
    assert env.rewards == {"player_0": -1, "player_1": 0}
    assert env.last(observe=False) == (None, -1, True, False, {"illegal": True})
    _, reward, over, _, info = solo.step(np.array(tuck))
    assert (reward, over, info["illegal"], solo.seat) == (-1, True, True, 1)


@pytest.mark.parametrize(
    ("make", "error", "reason"),
    [
        (partial(rl.env, "chess"), RulesError, "no game 'chess'. Choose from: cheeky-monkey"),
        (partial(rl.env, GAME, 7), RulesError, "for 2 to 6 seats, not 7"),
        (partial(rl.env, GAME, render_mode="rgb_array"), ValueError, "Choose from: .'ansi"),
        (partial(rl.gym_env, GAME, "house:nobody"), ProgramError, "no house bot 'nobody'"),
        (partial(rl.gym_env, GAME, "no/such/bot"), ProgramError, "Cannot read"),
        (partial(rl.gym_env, GAME, []), ValueError, "no rivals"),
        (partial(rl.gym_env, GAME, seat=2), ValueError, "seats are 0 to 1"),
        (partial(rl.gym_env, GAME, 4), TypeError, "a path or a function, not 4"),
    ],
)
def test_a_mistake_is_refused_in_words(make, error, reason):
    with pytest.raises(error, match=reason):
        make()


def test_a_game_that_cannot_encode_is_refused_in_words(add_game):
    with pytest.raises(rl.NoEncoderError, match=r"Connect Four cannot .* no encoder\.py"):
        rl.env(install(add_game, "connect-four", encoder=None))
    add_game("blind", folder_files("kriegspiel(board_size=4)"))
    with pytest.raises(rl.NoEncoderError, match="OpenSpiel has no tensor"):
        rl.gym_env("blind")


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    for make in rl.env, rl.gym_env:
        with pytest.raises(ImportError, match=r"extra `rl`.* pip install pettingzoo gymnasium"):
            make(GAME)


def test_an_environment_can_be_sent_to_another_process():
    env = rl.gym_env("hungry-monkey", ["house:greedy", "house:random"], 3)
    assert play_out(pickle.loads(pickle.dumps(env)), 1) == play_out(env, 1)
    assert pickle.loads(pickle.dumps(rl.env(GAME, 3))).encoding is rl.encoding(GAME, 3)


def test_it_shows_the_agents_view_as_text(capsys):
    env = rl.env("hungry-monkey", render_mode="ansi")
    env.reset(seed=0)
    assert json.loads(env.render()) == env.game_state.view(0)
    rl.gym_env(GAME, seat=1, render_mode="human").reset(seed=0)
    assert json.loads(capsys.readouterr().out)["seat"] == 1


# Rivals


def test_a_house_bot_plays_here_as_it_does_in_the_sandbox():
    with rl.gym_env(GAME, GAMES[GAME].folder / "house" / "greedy.py") as sandboxed:
        here = rl.gym_env(GAME, "house:greedy")
        assert all(play_out(sandboxed, seed) == play_out(here, seed) for seed in range(3))


def test_a_rivals_chance_follows_the_seed_and_leaves_the_callers_alone():
    env = rl.gym_env(GAME, lambda view, legal: random.choice(legal))
    before = random.getstate()
    first = play_out(env, 0)
    assert random.getstate() == before
    random.random()
    assert play_out(env, 0) == first != play_out(env, 1)


def test_every_rival_and_every_seat_has_its_turn():
    seats = {name: set() for name in "abc"}

    def rival(name, view, legal):
        seats[name].add(view["seat"])
        return legal[-1]

    env = rl.gym_env(GAME, [partial(rival, name) for name in seats], players=3)
    own = {env.reset(seed=seed) and env.seat for seed in range(40)}
    assert own == {0, 1, 2}
    assert all(each == {0, 1} for each in seats.values())  # who moved before the agent


def test_the_search_bot_and_a_trained_policy_are_rivals_too(add_game):
    policy = rl.as_bot(lambda observation, mask: mask.argmax())
    for rival in ("house:search", policy):
        with rl.gym_env(
            install(add_game, "connect-four") if rival != policy else GAME, rival
        ) as env:
            assert play_out(env, 0)[-1] in (-1, 0, 1)


def test_a_rivals_fault_is_a_warning_until_it_keeps_failing(tmp_path):
    code = bot(on_message="assert message.get('params') != {'risk': 2}, 'too risky'")
    (tmp_path / "main.py").write_bytes(code.program.files["main.py"])
    with rl.gym_env(GAME, f"{tmp_path},risk=2") as env:
        for seed in range(2):
            with pytest.warns(UserWarning, match=r"(?s)at random after a fault \(crash.*too risky"):
                play_out(env, seed)
        with pytest.raises(ProgramError, match="a fault in game after game"):
            play_out(env, 2)


def test_with_no_sandbox_a_program_runs_only_by_agreement(monkeypatch):
    def fail(_):
        raise SandboxError("There is no bubblewrap.", "Install it.")

    monkeypatch.setattr(Sandbox, "check", fail)
    path = GAMES[GAME].folder / "house" / "greedy.py"
    with pytest.raises(HostError, match="pass no_sandbox=True"):
        rl.gym_env(GAME, path)
    with rl.gym_env(GAME, path, no_sandbox=True) as env:
        assert play_out(env, 0) == play_out(rl.gym_env(GAME), 0)
