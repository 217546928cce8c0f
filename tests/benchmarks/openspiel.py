"""Takes each of OpenSpiel's games through check-game and a sandboxed match of its house bots.

    python -m tests.benchmarks.openspiel [GAME_STRING ...]

The match's records are then replayed in OpenSpiel itself. Exits 1 if a game that loads fails, or
if too few pass.
"""

import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import pyspiel

from arena_game import GameFolderError
from arena_game.folders import using_folder
from engine.conformance import check_folder
from engine.sandbox import Sandbox
from tests.benchmarks.targets import at_least
from tests.support.games import write_folder
from tests.support.openspiel import folder_files, house_match, returns_in_openspiel

TARGET = 60


def failure_of(game):
    if problems := check_folder(game.folder, Sandbox()).problems:
        return f"check-game, {problems[0].check}: {problems[0].text:.400}"
    match = house_match(game, deals=1)
    if faults := [fault for bot in match.bots for fault in bot.faults]:
        return f"a house bot failed: {faults[0]}"
    string = str(game.variants[game.table_sizes[0]].spiel)
    if any(returns_in_openspiel(string, each) != each.scores for each in match.records):
        return "OpenSpiel gives a record other returns"
    return None


def outcome_of(string):
    with tempfile.TemporaryDirectory() as home:
        folder = write_folder(Path(home, "surveyed"), folder_files(string))
        try:
            with using_folder(folder) as game:
                failure = failure_of(game)
        except GameFolderError as error:
            return "Refused: " + str(error).partition(f'"{string}" ')[2].partition(". ")[0]
    return f"FAILED: {failure}" if failure else "Passed"


def main(strings):
    outcomes = defaultdict(list)
    for string in strings or pyspiel.registered_names():
        began = time.perf_counter()
        outcomes[outcome := outcome_of(string)].append(string)
        print(f"{string:30}{time.perf_counter() - began:5.1f} s  {outcome}", flush=True)
    for outcome, names in sorted(outcomes.items()):
        print(f"\n{outcome} ({len(names)}): {', '.join(names)}")
    is_enough = strings or at_least("\nGames that pass", len(outcomes["Passed"]), TARGET)
    return int(not is_enough or any(outcome.startswith("FAILED") for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
