"""Bots for the referee's tests, and short matches between them in the real sandbox."""

import json
from contextlib import contextmanager
from textwrap import dedent, indent
from unittest.mock import patch

from arena_game import GAMES
from engine.programs import Program, house_program
from engine.records import GameRecord
from engine.referee import Contender, Limits, play_match, seating
from engine.sandbox import Sandbox

SEED = bytes(range(32))
# For tests that are not about time.
AMPLE = Limits(move_ms=1000, reserve_ms=10_000)

TEMPLATE = """
import json, os, signal, sys, threading, time
signal.alarm(300)  # however it misbehaves, it ends
def log(*words):
    print(*words, file=sys.stderr, flush=True)
def spin(ms):
    until = time.thread_time() + ms / 1000
    while time.thread_time() < until:
        pass
def send(data):
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
games = turns = 0
{setup}
for line in sys.stdin:
    message = json.loads(line)
    games += message["type"] == "start"
{on_message}
    if message["type"] == "turn":
        turns += 1
        reply = json.dumps(dict(action=message["legal"][-1])).encode() + b"\\n"
{on_turn}
        send(reply)
{on_exit}
"""


def bot(on_turn="", *, setup="", on_message="", on_exit="", name="tested", files=()):
    """A bot that takes the last legal action, with extra code at these points."""
    source = TEMPLATE.format(
        setup=dedent(setup),
        on_message=indent(dedent(on_message), " " * 4),
        on_turn=indent(dedent(on_turn), " " * 8),
        on_exit=dedent(on_exit),
    )
    return Contender(name, Program({"main.py": source.encode(), **dict(files)}, "main.py"))


def house(name="greedy", game="cheeky-monkey"):
    return Contender(name, house_program(game, name))


def play(*contenders, game="cheeky-monkey", deals=1, seed=SEED, limits=AMPLE, **options):
    """A match; a lone contender meets house:greedy."""
    if len(contenders) == 1:
        contenders = (*contenders, house(game=game))
    options.setdefault("launcher", Sandbox())
    return play_match(GAMES[game], contenders, deals=deals, seed=seed, limits=limits, **options)


@contextmanager
def as_released():
    """Play as older releases did: with one order for all deals, which records do not state."""
    record_of = GameRecord.of
    first_orders = {seats: orders.split()[0] for seats, orders in seating.ORDERS.items()}

    def older_record(*arguments, contenders, **fields):
        return record_of(*arguments, **fields)

    with patch.dict(seating.ORDERS, first_orders), patch.object(GameRecord, "of", older_record):
        yield


def first_fault(contender, **options):
    match = play(contender, stop_after=lambda record: record.faults, **options)
    assert not match.bots[1].faults
    [fault] = match.bots[0].faults
    return fault


def faults(match):
    return [fault for result in match.bots for fault in result.faults]


def logged(result):
    """The lines of JSON in a bot's log."""
    return [json.loads(line) for line in result.log.splitlines()]
