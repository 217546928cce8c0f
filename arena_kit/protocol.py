"""The bot's side of the conversation with the referee."""

import json
import os
import random
import stat
import sys
from functools import lru_cache
from io import BufferedWriter

from . import params
from .turn import Chooser, Event, Turn

STDIN, STDOUT, STDERR = range(3)


def run(choose: Chooser) -> None:
    """Play until the referee closes the input, calling `choose(view, legal)` for each move."""
    if sys.stdin.isatty():
        sys.exit(f"A bot needs a referee. Try: arena play GAME {sys.argv[0]} house:random")
    start = {"game": ""}
    events: list[Event] = []
    with _take_standard_output() as replies:
        for line in sys.stdin.buffer:
            message = json.loads(line.decode())
            if message["type"] == "start":
                start, events = message, []
                params.receive(message)
                random.seed(message["bot_seed"])
            elif message["type"] == "turn":
                events += message["events"]
                turn = Turn(start, message["view"], message["legal"], events, message["time_ms"])
                action = turn.put_to(choose)
                replies.write(_reply(action, turn.note))
                replies.flush()


def divert_prints() -> None:
    """Under a referee, send `print` to the log. Scripts, tests and notebooks keep their output."""
    if sys.stdout and sys.stdout is sys.__stdout__ and _is_pipe(STDIN) and _is_pipe(STDOUT):
        sys.stdout = sys.stderr


@lru_cache(256)  # most replies are repeats, and to encode one takes longer than a simple bot's move
def _reply(action: str, note: str) -> bytes:
    reply = {"action": action, "note": note} if note else {"action": action}
    return json.dumps(reply, ensure_ascii=False).encode(errors="replace") + b"\n"


def _is_pipe(descriptor: int) -> bool:
    return stat.S_ISFIFO(os.fstat(descriptor).st_mode)


def _take_standard_output() -> BufferedWriter:
    """Reserve standard output for replies, so that even a C library prints to the log."""
    replies = os.fdopen(os.dup(STDOUT), "wb")
    os.dup2(STDERR, STDOUT)
    if sys.__stdout__:
        sys.__stdout__.flush()  # what was printed before the kit was imported
    sys.stdout = sys.stderr
    return replies
