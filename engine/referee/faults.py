"""The ways in which a bot can fail, each with the words that tell its author what to do."""

import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass

from engine.languages import Language
from engine.programs import Program
from engine.records import FaultKind
from engine.sandbox.filesystem import TMP_MB

QUOTE_LENGTH = 120
LISTED_ACTIONS = 20
WINDOWS_BAD_ADDRESS = (0xC0000005, 0xC00000FD)  # an access violation, and a stack overflow
BAD_ADDRESS = (
    "It used memory that is not its own: look for a null pointer, an index out of range, "
    "or recursion that overflows the stack."
)


@dataclass(frozen=True, slots=True)
class FaultReport:
    """A fault as told to the bot's owner, and to nobody else: it quotes the bot's output."""

    kind: FaultKind
    deal: int  # from 0, as in the game's record
    leg: int
    at: int  # the index of the first action that the referee made for the bot
    explanation: str
    log_end: str = ""  # the last that the faulty process wrote to its log


class FaultError(Exception):
    """The bot has just failed."""

    def __init__(self, kind: FaultKind, explanation: str) -> None:
        super().__init__(explanation)
        self.kind = kind
        self.explanation = explanation


def out_of_time(allowed_ms: int) -> FaultError:
    return FaultError(
        FaultKind.TIMEOUT,
        f"The bot used more than the {allowed_ms:,} ms of CPU time that it had for this move. "
        "Reply well within the turn's time_ms, and mind that all threads count.",
    )


def asleep(unfinished: bytes, language: Language) -> FaultError:
    return FaultError(
        FaultKind.TIMEOUT,
        "The bot slept or waited for too long, and no reply came. Sleep adds up from game to game. "
        f"{_flush(unfinished, language)}",
    )


def silent(unfinished: bytes, language: Language) -> FaultError:
    return FaultError(
        FaultKind.TIMEOUT,
        "The bot stood still on its turn, as if it were waiting for more input. "
        f"{_flush(unfinished, language)}",
    )


def awaiting_input(unfinished: bytes, language: Language) -> FaultError:
    return FaultError(
        FaultKind.TIMEOUT,
        "The bot waited for more input without having answered its turn. "
        f"Read one line at a time. {_flush(unfinished, language)}",
    )


def exited(code: int, log_end: str, memory_mb: int, program: Program) -> FaultError:
    """The fault of a process that exited: a crash, unless its log shows a lack of memory."""
    language = program.definition
    last_line = log_end.rstrip().rpartition("\n")[2]
    signs = language.mistakes.out_of_memory
    if "Cannot allocate memory" in last_line or (signs and re.search(signs, log_end)):
        return FaultError(
            FaultKind.MEMORY,
            f"The bot was refused memory. Keep well within {memory_mb:,} MB, "
            "and use plain private memory: a map that is shared, locked, populated or grows down "
            "is always refused.",
        )
    if "No space left on device" in last_line:
        return FaultError(FaultKind.MEMORY, f"The bot filled /tmp. Keep it within {TMP_MB} MB.")
    if code == 0:
        advice = program.advice("") or language.mistakes.early_exit
        return FaultError(
            FaultKind.CRASH,
            "The bot exited without answering its turn. Keep reading until the input ends: "
            f"one process plays many games. {advice}".strip(),
        )
    how = f"exited with status {code}"
    if code < 0:
        how = f"was ended by signal {-code} ({signal.strsignal(-code)})"
    advice = program.advice(log_end)
    if code in (-signal.SIGSEGV, *WINDOWS_BAD_ADDRESS):
        advice = BAD_ADDRESS
    advice = advice or "Look for the cause at the end of its log."
    return FaultError(FaultKind.CRASH, f"The bot {how}. {advice}")


def explanation_of(fault: FaultError, last_words: str, language: Language) -> str:
    """The fault's explanation, unless the bot's last output and log show a debugger's prompt."""
    debugger = language.mistakes.debugger
    return debugger.say if debugger and re.search(debugger.when, last_words) else fault.explanation


def out_of_memory(memory_mb: int) -> FaultError:
    return FaultError(
        FaultKind.MEMORY,
        f"The bot used more than its {memory_mb:,} MB of memory, files in /tmp included. "
        "Keep less, and mind that one process plays many games.",
    )


def illegal(action: str, legal: Sequence[str]) -> FaultError:
    listed = ", ".join(map(repr, legal[:LISTED_ACTIONS]))
    more = f" and {len(legal) - LISTED_ACTIONS} more" if len(legal) > LISTED_ACTIONS else ""
    return FaultError(
        FaultKind.ILLEGAL,
        f"The bot chose {_quote(action.encode(errors='replace'))}, which was not legal. "
        f"Reply with one of the turn's legal actions, here {listed}{more}.",
    )


def malformed(line: bytes, language: Language) -> FaultError:
    advice = _use_the_log(language)
    if line.lstrip().startswith(b"{") and b"action" in line:
        advice = f"Use one line, double quotes, and a string for the action. {advice}"
    return FaultError(
        FaultKind.BAD_REPLY,
        f'The bot sent {_quote(line)} where a line of JSON like {{"action": "…"}} was due. '
        f"{advice}",
    )


def out_of_turn(output: bytes, language: Language) -> FaultError:
    return FaultError(
        FaultKind.BAD_REPLY,
        f"The bot sent output that no turn had asked for: {_quote(output)}. "
        "Read each turn, answer it with one line, and answer no other message. "
        f"{_use_the_log(language)}",
    )


def too_long(output: bytes, limit: int, language: Language) -> FaultError:
    return FaultError(
        FaultKind.BAD_REPLY,
        f"The bot sent more than {limit:,} bytes for one reply, starting {_quote(output)}. "
        f"Send one short line. {_use_the_log(language)}",
    )


def _use_the_log(language: Language) -> str:
    advice = "Standard output is for replies alone: print anything else to standard error"
    return advice + _example(language, language.mistakes.log)


def _flush(unfinished: bytes, language: Language) -> str:
    sent = f"It had sent {_quote(unfinished)}, with no newline. " if unfinished else ""
    advice = "End each reply with a newline and flush it"
    return sent + advice + _example(language, language.mistakes.flush)


def _example(language: Language, code: str) -> str:
    return f". In {language.title}: {code}" if code else "."


def _quote(output: bytes) -> str:
    """A bot's output in quotation marks, cut short, with control characters spelled out."""
    text = output.removesuffix(b"\n").decode(errors="replace")
    return repr(text if len(text) <= QUOTE_LENGTH else f"{text[:QUOTE_LENGTH]}…")
