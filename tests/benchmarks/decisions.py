"""Sandboxed decisions a second on one core, beside the floor that the bot itself sets.

    python -m tests.benchmarks.decisions [DEALS [REPEATS]]

The floor is a bare loop that sends a match's recorded messages to the same bot and reads its
replies: no rules, no encoding, no clock, no sandbox. Floor and referee take turns, so that a change
in the machine's load falls on both. Exits 1 if a median ratio misses its target.
"""

import os
import subprocess
import sys
import time
from statistics import median

from engine.games import GAMES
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
    """Every turn of these games, as the referee sent it."""
    turns = []
    for record in records:
        state = game.replay(record.players, record.chance)
        told = [0] * record.players
        for index, action in enumerate(record.actions):
            seat, legal = state.seat, state.legal_actions()
            if len(legal) > 1:
                turn = protocol.Turn(state.view(seat), state.events(seat, told[seat]), legal, 520)
                turns.append(protocol.encode_lines([turn]))
                told[seat] = index
            state.apply(action)
    return turns


def floor(turns):
    """Decisions a second, not counting the bot's start."""
    command = [find_tool("python3"), "-c", BOT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={}) as bot:
        stdin, stdout = bot.stdin.fileno(), bot.stdout.fileno()
        os.write(stdin, turns[0])
        os.read(stdout, 4096)
        began = time.perf_counter()
        for turn in turns:
            os.write(stdin, turn)
            os.read(stdout, 4096)
        return len(turns) / (time.perf_counter() - began)


def main(deals=500, repeats=5):
    missed = False
    print(f"{'game':15}{'referee/s':>10}{'floor/s':>10}{'ratio':>7}{'range':>12}{'target':>8}")
    for slug, target in TARGETS.items():
        game = GAMES[slug]
        speeds, floors = [], []
        for _ in range(repeats):
            with pinned(None):
                match = referee(game, deals)
                speeds.append(match.decisions / match.seconds)
                floors.append(floor(recorded_turns(game, match.records)))
        ratios = [speed / bare for speed, bare in zip(speeds, floors, strict=True)]
        spread = f"{min(ratios):.2f}–{max(ratios):.2f}"
        print(
            f"{slug:15}{median(speeds):10,.0f}{median(floors):10,.0f}"
            f"{median(ratios):7.2f}{spread:>12}{target:8.2f}"
        )
        missed |= median(ratios) < target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
