"""Sandboxed decisions a second on one core, beside the floor that the bot itself sets.

    python -m tests.benchmarks.decisions [DEALS [REPEATS]]

The floor is a bare loop that sends a match's recorded messages to the same bot and reads its
replies: no rules, no encoding, no clock, no sandbox. Floor and referee take turns, so that a change
in the machine's load falls on both. Exits 1 if a median ratio misses its target.

"Two bots" is the same bare loop with a process for each seat. It has no target: it shows how much
of the gap is the processor's cost of changing from one bot to the other. Run this on an idle
machine, since other work slows the floor more than the referee, and so flatters the ratio.
"""

import os
import sys
import time
from contextlib import ExitStack
from statistics import median
from subprocess import PIPE, Popen

from arena_game import GAMES
from engine.programs import Program
from engine.referee import Contender, Limits, play_match, protocol
from engine.referee.affinity import pinned
from engine.sandbox import Sandbox
from engine.sandbox.host import find_tool

TARGETS = {"cheeky-monkey": 0.35, "hungry-monkey": 0.28}
BOT = """
import json, random, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        print(json.dumps({"action": random.choice(message["legal"])}), flush=True)
"""


def referee(game, deals):
    bot = Contender("random", Program({"main.py": BOT.encode()}, "main.py"))
    match = play_match(
        game, [bot, bot], deals=deals, seed=bytes(32), limits=Limits(), launcher=Sandbox()
    )
    assert not any(result.faults for result in match.bots)
    return match


def recorded_turns(game, records):
    """Every turn of these games, with its seat, as the referee sent it."""
    turns = []
    for record in records:
        state = game.replay(record.players, record.chance)
        told = [0] * record.players
        for index, action in enumerate(record.actions):
            seat, legal = state.seat, state.legal_actions()
            if len(legal) > 1:
                turn = protocol.Turn(state.view(seat), state.events(seat, told[seat]), legal, 520)
                turns.append((seat, protocol.encode_lines([turn])))
                told[seat] = index
            state.apply(action)
    return turns


def floor(turns, processes=1):
    """Decisions a second, not counting the bot's start."""
    command = [find_tool("python3"), "-c", BOT]
    with ExitStack() as stack:
        pipes = []
        for _ in range(processes):
            bot = stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE, bufsize=0, env={}))
            bot.stdin.write(turns[0][1])
            bot.stdout.readline()
            pipes.append((bot.stdin.fileno(), bot.stdout.fileno()))
        script = [(*pipes[seat % processes], turn) for seat, turn in turns]
        began = time.perf_counter()
        for stdin, stdout, turn in script:
            os.write(stdin, turn)
            os.read(stdout, 4096)
        return len(turns) / (time.perf_counter() - began)


def measure(game, deals):
    with pinned(None):
        match = referee(game, deals)
        turns = recorded_turns(game, match.records)
        return match.decisions / match.seconds, floor(turns), floor(turns, processes=2)


def main(deals=500, repeats=3):
    missed = False
    print(f"{'':15}{'referee':>10}{'floor':>10}{'two bots':>10}{'ratio':>7}{'range':>12} target")
    for slug, target in TARGETS.items():
        runs = [measure(GAMES[slug], deals) for _ in range(repeats)]
        speeds = "".join(f"{median(column):10,.0f}" for column in zip(*runs, strict=True))
        ratios = [speed / bare for speed, bare, _ in runs]
        spread = f"{min(ratios):.2f}–{max(ratios):.2f}"
        print(f"{slug:15}{speeds}{median(ratios):7.2f}{spread:>12}{target:7.2f}")
        missed |= median(ratios) < target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
