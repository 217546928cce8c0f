"""One conversation with one process: send a turn, and wait for the reply within the limits."""

import time
from collections.abc import Callable, Sequence

from engine.programs import Program
from engine.referee import faults, protocol
from engine.referee.clock import NS_PER_MS, Clock, Limits
from engine.referee.notes import Notebook
from engine.sandbox import Activity, HostError, Process

KILLED = -9  # by SIGKILL, which the sandbox lets no bot send
REPLY_BYTES = 16 * 1024
READ_BYTES = REPLY_BYTES + 1  # enough to tell that a reply is too long
KNOWN_REPLIES = 256
LOG_END_BYTES = 4096  # enough to reach past a runtime's stack trace to its error
SLICE_MS = 5  # how often a thinking bot is looked at
LONGEST_SLICE_MS = 50  # any longer, and the host itself may have stood still
SETTLE_MS = 1
MEASURE_NS = 5 * NS_PER_MS  # how much CPU time a bot may use between measurements of its memory
READING_MS = 500  # a bot that waits this long for input on its own turn will never reply
LAST_WORDS_MS = 200  # of CPU time or of sleep, after the end of input
LAST_WORDS_WALL_MS = 5_000
# If a bot is ready to run but gets no core for this long, the host is too busy to time it.
STARVED_MS = 60_000
STARVED_PER_MS_ALLOWED = 50


class Connection:
    def __init__(
        self,
        process: Process,
        program: Program,
        limits: Limits,
        notes: Notebook,
        check: Callable[[], None],
    ) -> None:
        self.clock = Clock(limits)
        self.output = b""  # the last that was read as a reply
        self._process = process
        self._program = program
        self._language = program.definition
        self._limits = limits
        self._log = notes.log
        self._log_start = notes.log.written
        self._notes = notes
        self._check = check
        notes.start_process()
        self._paused = False
        self._measure_at_ns = 0
        self._known_replies: dict[bytes, str] = {}

    def ask(self, messages: bytes, legal: Sequence[str], at: int) -> str:
        """Send messages that end with a turn, and return the legal action that answers it.

        Raises FaultError if the bot fails. The bot is left running, in case it moves again.
        """
        self._check()
        process = self._process
        unsent = process.send(messages)
        if self._paused:
            self._paused = False
            process.resume()

        # Most replies come whole and at once, and have been seen before. That path decides the
        # speed of a match, so it makes as few calls as it can.
        prompt = b"" if unsent else process.prompt_output(SLICE_MS, READ_BYTES)
        output = prompt or b""
        action = self._known_replies.get(output)
        if action is None and b"\n" not in output:
            output, unsent = self._await_line(output, unsent, has_waited=prompt is None)
        self.output = output

        cpu_ns = process.cpu_ns()
        if cpu_ns >= self._measure_at_ns:
            self._measure_memory(cpu_ns)
        if not self.clock.end_move(cpu_ns):
            raise faults.out_of_time(self.clock.allowed_ms)
        # A JSON parser may fairly stop short of the newline; any more unread, and it is no reply.
        if unsent or process.unread() > 1:
            raise faults.out_of_turn(output, self._language)
        if action is None or self.clock.move_ns >= NS_PER_MS:
            action = self._read_reply(output, at)
        if action not in legal:
            raise faults.illegal(action, legal)
        return action

    def pause(self) -> None:
        if not self._paused:
            self._paused = True
            self._process.pause()

    def hang_up(self, messages: bytes) -> None:
        """Send the last messages and the end of input, and give the bot a moment to finish."""
        process = self._process
        unsent = process.send(messages)
        process.resume()
        spent_ns = process.cpu_ns() + LAST_WORDS_MS * NS_PER_MS
        idle_ms = 0
        for _ in range(LAST_WORDS_WALL_MS // SLICE_MS):
            if unsent:
                rest = process.send(unsent)
                idle_ms, unsent = idle_ms if len(rest) == len(unsent) else 0, rest
            if not unsent:
                process.close_input()
            if process.wait_for_exit(SLICE_MS):
                break
            idle_ms += SLICE_MS * (process.activity() is not Activity.RUNNABLE)
            self.drain_log()
            overspent = process.cpu_ns() > spent_ns or self._is_over_memory()
            if overspent or idle_ms > LAST_WORDS_MS:
                break
        self.drain_log()

    def drain_log(self) -> None:
        self._log.write(self._process.read_log())

    def log_end(self) -> str:
        """The last that this process has written to its log."""
        self.drain_log()
        return self._log.end(min(LOG_END_BYTES, self._log.written - self._log_start))

    def _read_reply(self, output: bytes, at: int) -> str:
        if len(output) > REPLY_BYTES:
            raise faults.too_long(output, REPLY_BYTES, self._language)
        if output.index(b"\n") != len(output) - 1:
            raise faults.out_of_turn(output, self._language)
        action, note = protocol.read_reply(output, self._language)
        self._notes.add(at, self.clock.move_ns, note)
        if not note and len(self._known_replies) < KNOWN_REPLIES:
            self._known_replies[output] = action
        return action

    def _await_line(self, output: bytes, unsent: bytes, has_waited: bool) -> tuple[bytes, bytes]:
        """Wait for a line, slice by slice. Returns the output and what is still unsent.

        A slice counts as sleep only if the bot could not have run at its end, and for more than its
        nominal length only if the bot never stirred. So a busy host costs a bot nothing. Nor does
        a turn that is longer than its pipe: a bot that has made room is waiting for the referee.
        """
        process, clock = self._process, self.clock
        reading_ms = listening_ms = 0
        starved_ms = STARVED_MS + STARVED_PER_MS_ALLOWED * clock.allowed_ms
        slice_ends = time.perf_counter() + (0 if has_waited else SLICE_MS / 1000)
        asleep_with, looked_at = None, 0.0
        while starved_ms > 0:
            self._check()
            # A bot that has just written to its log is still runnable, so wait before looking.
            activity = None
            while activity is None:
                has_ended = False
                if time.perf_counter() < slice_ends:
                    has_ended = process.wait(SLICE_MS - SETTLE_MS, for_room=bool(unsent))
                else:
                    process.wait_for_output(SETTLE_MS)
                    activity = process.activity()
                if unsent:
                    rest = process.send(unsent)
                    if activity and len(rest) < len(unsent):
                        activity = Activity.RUNNABLE
                    unsent = rest
                output += process.read_output(READ_BYTES)
                self.drain_log()  # afterwards, so as to have all that came before a reply
                if b"\n" in output:
                    return output, unsent
                if len(output) > REPLY_BYTES:
                    raise faults.too_long(output, REPLY_BYTES, self._language)
                if has_ended:
                    raise self._explain_exit()

            cpu_ns = process.cpu_ns()
            if cpu_ns >= self._measure_at_ns:
                self._measure_memory(cpu_ns)
            if clock.is_overdrawn(cpu_ns):
                raise faults.out_of_time(clock.allowed_ms)
            reading_ms = reading_ms + SLICE_MS if activity is Activity.READING else 0
            if reading_ms > READING_MS:
                raise faults.awaiting_input(output, self._language)
            # The time to start is for loading, and not for a reply that was never flushed.
            listening_ms += SLICE_MS * (activity is Activity.LISTENING and process.unread() <= 1)
            if listening_ms > self._limits.idle_ms + 2 * clock.time_ms:
                raise faults.silent(output, self._language)
            now = time.perf_counter()
            if activity is Activity.RUNNABLE:
                starved_ms -= SLICE_MS
                asleep_with = None
            else:
                signs_of_life = (cpu_ns, self._log.written, len(output), len(unsent))
                passed_ms = min(int((now - looked_at) * 1000), LONGEST_SLICE_MS)
                if not clock.idle(passed_ms if signs_of_life == asleep_with else SLICE_MS):
                    raise faults.asleep(output, self._language)
                asleep_with = signs_of_life
            looked_at, slice_ends = now, now + SLICE_MS / 1000
        raise HostError("The host is too busy to give a bot its CPU time.")

    def _explain_exit(self) -> Exception:
        code = self._process.exit_code()
        if code == KILLED:
            return HostError(
                "A bot was killed from outside, perhaps as the host ran out of memory."
            )
        return faults.exited(code, self.log_end(), self._limits.memory_mb, self._program)

    def _measure_memory(self, cpu_ns: int) -> None:
        self._measure_at_ns = cpu_ns + MEASURE_NS
        if self._is_over_memory():
            raise faults.out_of_memory(self._limits.memory_mb)

    def _is_over_memory(self) -> bool:
        return self._process.memory_bytes() > self._limits.memory_mb << 20
