"""The referee's side of a game, scripted, for a bot that has only the standard library and kit."""

import json
import subprocess
import sys

from arena_game import GAMES
from engine.programs.kit import kit_files
from tests.engine.games.playing import random_steps, seed


def turns_of_a_game(slug, players=3):
    """What seat 0 is asked in a game that is played at random."""
    turns, told = [], 0
    for state in random_steps(GAMES[slug].deal(players, seed(0)), 0):
        if state.seat == 0 and len(legal := state.legal_actions()) > 1:
            seen = {"view": state.view(0), "events": state.events(0, told)}
            turns.append({"type": "turn", **seen, "legal": legal, "time_ms": 520})
            told = len(state.actions)
    return turns


def game_messages(slug, turns, bot_seed=1):
    start = {"type": "start", "game": slug, "bot_seed": bot_seed}
    return [start, {"type": "news"}, *turns, {"type": "end"}]


def converse(folder, source, messages):
    for path, data in {**kit_files(), "main.py": source}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    return subprocess.run(
        [sys.executable, "-s", "-S", "-X", "utf8", "main.py"],
        input="".join(json.dumps(message) + "\n" for message in messages),
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
        env={},
        timeout=60,
    )


def replies(process):
    assert process.returncode == 0, process.stderr
    return [json.loads(line) for line in process.stdout.splitlines()]
