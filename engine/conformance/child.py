"""The process that runs a game's code for `check_folder`, with a watchdog for endless loops.

Its arguments are three files: the request, the answer, and one for the stack if it crashes.
"""

import faulthandler
import os
import pickle
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import NoReturn

import psutil

from arena_game import GameFolderError
from arena_game.folders import using_folder
from engine.conformance import repeating, source_lines
from engine.conformance.processes import Answer, Request
from engine.conformance.report import Finding, Report
from engine.conformance.suite import SECONDS, Suite
from engine.conformance.trial import Trial
from engine.sandbox import HostError

STALLED_CPU_SECONDS = 2
LOADING_CPU_SECONDS = 8
STALLED_SECONDS = 60
MOST_MEMORY = 2 * 2**30
TRANSCRIPTS = 6


class Child:
    def __init__(self, request: Request, answer_file: Path, crash_file: Path) -> None:
        self.request = request
        self.answer_file = answer_file
        self.crash_file = crash_file.open("w")
        self.suite: Suite | None = None

    def run(self) -> NoReturn:
        faulthandler.enable(self.crash_file, all_threads=False)
        threading.Thread(target=self._watch, daemon=True).start()
        with ExitStack() as cleanup:
            try:
                self.suite = Suite(cleanup.enter_context(using_folder(self.request.folder)))
                self._finish(self._check(self.suite))
            except GameFolderError as error:
                self._fail(str(error))
            except HostError as error:
                self._finish(error)

    def _check(self, suite: Suite) -> Answer:
        transcripts, expected = {}, self.request.expected

        def write(trials: Iterator[Trial]) -> None:
            for trial in islice(trials, max(1, TRANSCRIPTS // len(suite.game.table_sizes))):
                transcripts[trial.players, trial.seed] = repeating.transcript(trial)

        def compare(trials: Iterator[Trial]) -> None:
            for trial in trials:
                if not (wanted := (expected or {}).get((trial.players, trial.seed))):
                    return
                repeating.check_transcript(trial, wanted)

        if expected:
            suite.run_on_many("repeatable", compare)
            return Answer(suite.report)
        suite.check_rules()
        if not suite.report.problems:
            suite.run_on_many("repeatable", write, SECONDS / 2)
            suite.check_parts(self.request.launcher)
        return Answer(suite.report, transcripts if "repeatable" in suite.report.passed else {})

    def _watch(self) -> None:
        """Answer and exit once the game's code stops getting further."""
        process, parent, progress = psutil.Process(), os.getppid(), None
        while os.getppid() == parent:
            # This needs no lock, so it also ends a call that keeps this thread from running.
            faulthandler.dump_traceback_later(STALLED_SECONDS, file=self.crash_file, exit=True)
            if progress != (progress := (Trial.ticks, self.suite)):
                cpu_then, then = time.process_time(), time.monotonic()
            allowed = STALLED_CPU_SECONDS if self.suite else LOADING_CPU_SECONDS
            if time.process_time() - cpu_then > allowed:
                self._fail(
                    f"The game does not end: a rule ran for {allowed} seconds. Is it a loop?"
                )
            if time.monotonic() - then > STALLED_SECONDS:
                self._fail("The game does not end: a rule waits for something.")
            if process.memory_info().rss > MOST_MEMORY:
                self._fail("The game does not end: a rule uses ever more memory. Is it a loop?")
            time.sleep(0.1)
        os._exit(1)

    def _fail(self, text: str) -> NoReturn:
        frame = sys._current_frames()[threading.main_thread().ident or 0]
        code = source_lines.quote(source_lines.own_places(frame))
        if self.suite:
            report = self.suite.report
            report.passed = [name for name in report.passed if name != self.suite.check]
            report.problems.append(self.suite.finding(text, code))
        else:
            report = Report(
                self.request.folder.resolve().name, [Finding("folder", text, code=code)]
            )
        self._finish(Answer(report))

    def _finish(self, answer: Answer | HostError) -> NoReturn:
        self.answer_file.write_bytes(pickle.dumps(answer))
        os._exit(0)


if __name__ == "__main__":
    asked, answered, crash = map(Path, sys.argv[1:])
    Child(pickle.loads(asked.read_bytes()), answered, crash).run()
