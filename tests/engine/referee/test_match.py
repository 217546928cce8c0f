"""Deals, legs, seeds and scores."""

import os
import signal

import psutil
import pytest

from arena_game import GAMES
from engine.records import encode_records, verify_lines
from engine.referee import final_ranks
from engine.sandbox import HostError, SandboxError, gate
from engine.scoring import game_scores, rank_faults_last

from .cast import bot, faults, house, logged, play


def sandboxes():
    """This process's own bubblewraps."""
    return [child for child in psutil.Process().children() if child.name() == "bwrap"]


@pytest.mark.parametrize("game", GAMES)
def test_every_bot_plays_every_deal_from_every_seat(game):
    seen = []
    match = play(*(bot(name=name) for name in "abc"), game=game, deals=2, on_game=seen.append)

    assert seen == match.records
    assert [(record.leg, record.deal, "".join(record.bots)) for record in seen] == [
        (leg, deal, order)
        for leg, orders in enumerate([("abc", "acb"), ("bca", "cba"), ("cab", "bac")])
        for deal, order in enumerate(orders)
    ]
    assert verify_lines(encode_records(seen).splitlines()).ok == 6
    # Three copies of one bot play a deal the same way in every leg, so luck cancels exactly.
    assert seen[0].actions == seen[2].actions == seen[4].actions != seen[1].actions
    assert [result.score for result in match.bots] == pytest.approx([0.5] * 3)


def test_ranks_and_scores_are_given_by_contender():
    match = play(house("random"), house("greedy"), bot("exit(1)"), deals=2)
    for record in match.records:
        by_name = dict(zip(record.bots, final_ranks(record), strict=True))
        assert match.finishes[record.deal][record.leg] == [by_name[b.name] for b in match.bots]
    random, greedy, crasher = (result.score for result in match.bots)
    assert greedy > random >= 0.5
    assert crasher == 0


def test_the_seed_decides_the_whole_match_even_with_faults():
    def records(seed):
        return play(bot("if turns == 3: exit(1)"), house("random"), seed=seed).records

    assert records(b"a" * 32) == records(b"a" * 32) != records(b"b" * 32)


def test_a_match_can_go_on_from_a_later_deal():
    whole, rest = play(bot(), deals=3), play(bot(), deals=1, first_deal=2)
    assert rest.records == [record for record in whole.records if record.deal == 2]


def test_each_bot_is_told_apart_by_the_time_that_it_takes():
    thinks = "import time\nwhile time.process_time() < 0.5: pass"
    slow, quick = play(bot(thinks), deals=1).bots
    assert slow.seconds >= 1 > quick.seconds > 0


def test_each_leg_has_a_fresh_process():
    match = play(bot(on_exit="log(games)"), deals=3)
    assert logged(match.bots[0]) == [3, 3]


@pytest.mark.parametrize(
    ("ranks", "faulted", "final", "scores"),
    [
        ([1, 2, 2, 4], set(), [1, 2, 2, 4], [1, 0.5, 0.5, 0]),
        ([1, 2, 2, 4], {0}, [4, 1, 1, 3], [0, 5 / 6, 5 / 6, 1 / 3]),
        ([1, 2, 3], {0, 1}, [2, 2, 1], [0.25, 0.25, 1]),
        ([2, 1], {0, 1}, [1, 1], [0.5, 0.5]),
    ],
)
def test_faulted_seats_tie_for_last_and_a_tie_counts_half(ranks, faulted, final, scores):
    assert rank_faults_last(ranks, faulted) == final
    assert game_scores(final) == pytest.approx(scores)


def test_a_match_is_pinned_to_one_core_and_then_set_free():
    before = os.sched_getaffinity(0)
    match = play(bot(setup="log(list(os.sched_getaffinity(0)))"), core=max(before))
    assert logged(match.bots[0]) == [[max(before)]] * 2
    assert os.sched_getaffinity(0) == before


def test_an_error_in_the_callback_ends_the_match_and_its_processes():
    def give_up(record):
        assert len(sandboxes()) == 2
        raise OSError("the lease is lost")

    cores = os.sched_getaffinity(0)
    with pytest.raises(OSError, match="lease"):
        play(bot(), on_game=give_up)
    assert sandboxes() == []
    assert os.sched_getaffinity(0) == cores


def test_a_signal_handler_can_end_the_match_while_a_bot_thinks():
    def interrupt(*_):
        names = [member.name() for box in sandboxes() for member in box.children(recursive=True)]
        if names.count("python3") == 2:
            raise KeyboardInterrupt
        signal.setitimer(signal.ITIMER_REAL, 0.3)

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.3)
    try:
        with pytest.raises(KeyboardInterrupt):
            play(house(), bot("time.sleep(60)"))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
    assert sandboxes() == []


def test_a_bot_that_tries_to_leave_a_child_behind_leaves_nothing():
    source = """
        try:
            if os.fork() == 0:
                os.setsid()
                time.sleep(5)
                os._exit(0)
        except PermissionError:
            log("refused")
        threading.Thread(target=time.sleep, args=(60,)).start()
    """
    family = []

    def look(record):
        family.extend(member for box in sandboxes() for member in box.children(recursive=True))

    match = play(bot(setup=source), on_game=look)
    assert faults(match) == []
    assert match.bots[0].log.split() == ["refused"] * 2
    assert len(family) == 8  # two legs of two sandboxes, each with its pid 1 and its bot
    assert not any(member.is_running() for member in family)


def test_a_sandbox_that_fails_to_start_is_no_fault_of_a_bot(monkeypatch):
    monkeypatch.setattr(gate, "ISOLATION", ["--broken"])
    with pytest.raises(SandboxError):
        play(bot())


@pytest.mark.parametrize("depth", [0, 1, 2], ids=["bubblewrap", "pid 1", "bot"])
def test_a_sandbox_killed_from_outside_is_no_fault_of_a_bot(depth):
    def kill(record):
        if record.deal == 0:
            box = sandboxes()[0]
            [box, *box.children(recursive=True)][depth].kill()

    with pytest.raises(HostError):
        play(bot(), deals=50, on_game=kill)
    assert sandboxes() == []


@pytest.mark.parametrize(("seats", "deals"), [(7, 1), (2, 0)])
def test_an_impossible_match_is_refused(seats, deals):
    with pytest.raises(ValueError, match=r"seats|deal"):
        play(*[bot()] * seats, deals=deals)
