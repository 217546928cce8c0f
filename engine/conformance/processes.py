"""Checks a folder in child processes, which can be stopped, and which order sets differently."""

import os
import pickle
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import engine
from engine.conformance.repeating import Transcript
from engine.conformance.report import Finding, Report
from engine.sandbox import HostError, Launcher

HASH_SEEDS = ("1", "2", "3", "4")
SHOWN_LINES = 20
ROOT = Path(engine.__file__).parents[1]


@dataclass(frozen=True)
class Request:
    folder: Path
    launcher: Launcher | None
    expected: dict[tuple[int, int], Transcript] | None = None  # if given, only these are checked


@dataclass(frozen=True)
class Answer:
    report: Report
    transcripts: dict[tuple[int, int], Transcript] = field(default_factory=dict)  # by seats, seed


def check_folder(folder: Path, launcher: Launcher | None = None) -> Report:
    """Run every check. With no launcher, the house bots do not play. Raises HostError."""
    request = Request(folder, launcher)
    first = _ask(request, HASH_SEEDS[0])
    report = first.report
    for hash_seed in HASH_SEEDS[1:] if first.transcripts else ():
        if problems := _ask(
            replace(request, expected=first.transcripts), hash_seed
        ).report.problems:
            report.problems += problems
            report.passed.remove("repeatable")
            break
    return report


def _ask(request: Request, hash_seed: str) -> Answer:
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": paths}
    with tempfile.TemporaryDirectory(prefix="arena-check-", ignore_cleanup_errors=True) as scratch:
        asked, answered, crash = (Path(scratch, name) for name in ("request", "answer", "crash"))
        asked.write_bytes(pickle.dumps(request))
        # With -B, since bytecode could hide an edit that is made within the same second.
        command = [sys.executable, "-BPm", "engine.conformance.child", asked, answered, crash]
        done = subprocess.run(
            list(map(str, command)),
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        if not answered.exists():
            dump = crash.read_text("utf-8", "replace") if crash.exists() else ""
            text = (
                "The game crashed Python, or stayed for too long in one call to a library "
                f"(exit status {done.returncode})."
            )
            problem = Finding("play", text, code="\n".join(dump.splitlines()[:SHOWN_LINES]))
            return Answer(Report(request.folder.resolve().name, [problem]))
        answer: Answer | HostError = pickle.loads(answered.read_bytes())
    if isinstance(answer, HostError):
        raise answer
    return answer
