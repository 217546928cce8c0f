"""Compares sources in a child process, so that its libraries and memory go when it ends."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile

import engine
from engine.referee.bot import never_stop
from engine.sandbox import HostError
from engine.similarity.documents import Document, Files, SourceFindings

LONGEST_SECONDS = 1800


def compare_in_a_process(
    documents: Iterable[Document],
    handed_out: Iterable[Files],
    weights: bytes | None,
    check: Callable[[], None] = never_stop,
) -> SourceFindings:
    """As `compare_sources`. `check` is called every second, and may raise to end it."""
    paths = [str(Path(engine.__file__).parents[1]), os.environ.get("PYTHONPATH")]
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, paths)), "OPENBLAS_NUM_THREADS": "1"}
    with TemporaryFile() as request:
        for item in chain([weights], handed_out, [None], documents, [None]):
            pickle.dump(item, request)
        request.seek(0)
        with subprocess.Popen(
            [sys.executable, "-Pm", "engine.similarity.child"],
            env=os.environ | environment,
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as child:
            try:
                answer, errors = _wait_for(child, check)
            finally:
                child.kill()
    if child.returncode:
        last_words = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise HostError(f"Comparing the sources ended with status {child.returncode}. {last_words}")
    findings: SourceFindings = pickle.loads(answer)
    return findings


def _wait_for(child: "subprocess.Popen[bytes]", check: Callable[[], None]) -> tuple[bytes, bytes]:
    deadline = time.monotonic() + LONGEST_SECONDS
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=1)
        check()
    raise HostError(f"Comparing the sources took over {LONGEST_SECONDS // 60} minutes.")
