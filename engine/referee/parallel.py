"""A pool that plays batches of deals on several cores, for the commands on an author's machine."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar, cast

from arena_game import GAMES
from engine.luck.meter import DEALS_TOGETHER, LuckMeter
from engine.records import GameRecord
from engine.referee.clock import Limits
from engine.referee.faults import FaultReport
from engine.referee.match import Contender, MatchResult, play_match
from engine.referee.workers import (
    Ended,
    Job,
    ProcessWorker,
    Ready,
    ThreadWorker,
    Worker,
    Workplace,
    receive,
    send,
)
from engine.sandbox import Launcher

if TYPE_CHECKING:
    from engine.luck.features import Floats

BATCH_DEALS = DEALS_TOGETHER
ALONE_SECONDS = 0.5  # work that is done by then would gain nothing from more processes
WAIT_SECONDS = 0.1  # Windows would not notice Ctrl-C in a wait without end

Result = TypeVar("Result")
AnyJob = TypeVar("AnyJob", bound=Job[Any])


class Played(NamedTuple):
    match: MatchResult
    controls: "Floats | None" = None  # its measured luck, as LuckMeter gives it
    evaluator_error: str = ""


@dataclass(frozen=True, eq=False)
class Batch:
    """Some deals of a match, played by fresh processes of the bots."""

    game: str
    contenders: Sequence[Contender]
    deals: range
    seed: bytes
    limits: Limits
    measures_luck: bool = False  # which needs all legs
    keeps_records: bool = False
    legs: range | None = None  # by default all
    earlier_faults: Mapping[int, Sequence[FaultReport]] = field(default_factory=dict)

    def run(self, place: Workplace) -> Played:
        game = GAMES[self.game]
        meter = LuckMeter(game, len(self.contenders)) if self.measures_luck else None

        def on_game(record: GameRecord) -> None:
            if meter:
                meter.add(record)
            place.on_game()

        match = play_match(
            game,
            self.contenders,
            deals=len(self.deals),
            first_deal=self.deals.start,
            legs=self.legs,
            earlier_faults=self.earlier_faults,
            seed=self.seed,
            limits=self.limits,
            launcher=place.launcher,
            core=place.core,
            check=place.check,
            keep_records=self.keeps_records,
            on_game=on_game,
        )
        return Played(match, meter.controls(), str(meter.error or "")) if meter else Played(match)


class Pool:
    """Runs jobs, such as batches, one on each core, starting them in the order of `submit`.

    A method that waits raises the HostError or GameError of any job. Leaving the `with` stops all
    work: no process and no file outlives it. Use it from the main thread.
    """

    def __init__(
        self, launcher: Launcher, cores: Sequence[int], on_game: Callable[[], None] = lambda: None
    ) -> None:
        self._launcher = launcher
        self._cores = cores
        self._on_game = on_game
        self._began = time.monotonic()
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []
        self._waiting: deque[Job[Any]] = deque()
        self._running: dict[Worker, Job[Any]] = {}
        self._done: dict[int, tuple[Job[Any], Any]] = {}  # by the job's id

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.dismiss(is_busy=worker in self._running)
        for worker in self._workers:
            worker.join()

    @property
    def has_room(self) -> bool:
        """Whether a core has no job."""
        return len(self._waiting) + len(self._running) < len(self._cores)

    def submit(self, job: Job[Any]) -> None:
        self._waiting.append(job)
        self._hand_out()

    def is_done(self, job: Job[Any]) -> bool:
        return id(job) in self._done

    def result_of(self, job: Job[Result]) -> Result:
        """Wait for a job that was submitted."""
        while not self.is_done(job):
            self._listen()
        return cast(Result, self._done.pop(id(job))[1])

    def finished(self) -> list[tuple[Any, Any]]:
        """The jobs that have ended, each with its result. It waits a moment, and may give none."""
        if not self._done:
            self._listen()
        done, self._done = self._done, {}
        return list(done.values())

    def in_order(self, jobs: Iterable[AnyJob]) -> Iterator[tuple[AnyJob, Any]]:
        """Run the jobs, and yield each with its result. One is read only when a core is free."""
        unread = iter(jobs)
        submitted: deque[AnyJob] = deque()
        while True:
            while (self.has_room or not submitted) and (job := next(unread, None)) is not None:
                submitted.append(job)
                self.submit(job)
            if not submitted:
                return
            if self.is_done(submitted[0]):
                yield submitted[0], self.result_of(submitted.popleft())
            else:
                self._listen()

    def _listen(self) -> None:
        workers: dict[Any, Worker] = {worker.pipe: worker for worker in self._workers}
        for pipe in wait(list(workers), timeout=WAIT_SECONDS):
            message = receive(pipe)
            if isinstance(message, Ended):
                for _ in range(message.games):
                    self._on_game()
                continue
            if not isinstance(message, Ready):
                job = self._running.pop(workers[pipe])
                self._done[id(job)] = job, message
            self._idle.append(workers[pipe])
        self._hand_out()

    def _hand_out(self) -> None:
        while self._waiting and self._idle:
            worker = self._idle.pop()
            self._running[worker] = self._waiting.popleft()
            send(worker.pipe, self._running[worker])
        is_long = time.monotonic() - self._began > ALONE_SECONDS
        wanted = min(len(self._waiting) + len(self._running), len(self._cores) if is_long else 1)
        for core in self._cores[len(self._workers) : wanted]:
            kind = ProcessWorker if self._workers else ThreadWorker
            self._workers.append(kind(self._launcher, core))
