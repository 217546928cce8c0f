"""A host's budget of memory, with real bots and builds. No bot here takes more than 200 MB."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from contextvars import copy_context
from types import SimpleNamespace

import psutil
import pytest
from django.db import connection

from engine.referee import cgroups
from engine.sandbox.script import Script
from tests.support.cast import GAME, STARTER, active_version, program
from tests.support.hosts import a_host
from tests.support.waiting import eventually
from tests.tournaments.tables.test_playing import end_turn
from tournaments.jobs import memory
from tournaments.jobs.leases import MOST_ATTEMPTS, work_on
from tournaments.jobs.memory_shares import Budget, ShareSize, may_start
from tournaments.jobs.models import Host
from tournaments.jobs.queues import Queue
from tournaments.jobs.routing import WorkingHosts, needs_of, own_lane
from tournaments.jobs.sandbox import sandbox
from tournaments.matches.models import Match
from tournaments.matches.playing import play
from tournaments.serving import diagnosis
from tournaments.submissions.models import Submission
from tournaments.submissions.tasks import check_submission
from tournaments.submissions.uploads import submit
from tournaments.tables import worker as table_worker
from tournaments.tables.playing import follow, open_table
from tournaments.tables.tasks import run_table

pytestmark = pytest.mark.sqlite_only

BUDGET_MB = 300


@pytest.fixture
def budget(settings):
    settings.BOT_MEMORY_MB = BUDGET_MB
    return Budget(settings.DATA_FOLDER.path / "memory", BUDGET_MB)


@pytest.fixture
def other_job(budget):
    """Calling it takes memory as another job would, and gives a way to end that job."""
    with ExitStack() as cleanup:

        def take(megabytes):
            assert cleanup.enter_context(budget.request(megabytes)).try_to_start()
            return cleanup.close

        yield take


@pytest.fixture
def match_of(transactional_db, budget, ladder, owner):
    """A match between bots that each hold so many MB."""

    def schedule(*sizes_mb):
        ladder.deals = 1
        bots = [active_version(owner, f"bot{n}", holding(mb)) for n, mb in enumerate(sizes_mb)]
        return Match.objects.schedule(ladder, [bot.pk for bot in bots], queue=Queue.CHALLENGES)

    return schedule


@pytest.fixture
def host_with(monkeypatch, tmp_path):
    """Gives this process a machine of 64 GB and 16 cores, and a cgroup with these files."""

    def pretend(membership, files):
        (tmp_path / "cgroup").write_text(membership)
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(f"{text}\n")
        memory.host_mb.cache_clear()

    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(cgroups, "MOUNT", tmp_path)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=64 << 30))
    monkeypatch.setattr(memory, "default_matches_at_once", lambda: 16)
    monkeypatch.setattr(memory, "_matches_at_once", None)
    yield pretend
    memory.host_mb.cache_clear()


def holding(megabytes):
    return f"HELD = b'x' * ({megabytes} << 20)\n{STARTER.read_text()}"


def attempt(match):
    work_on(Match, match.pk, lambda lease: play(lease, lambda _: None))
    return stored(match)


def attempt_in_thread(match):
    try:
        return attempt(match)
    finally:
        connection.close()


def stored(match):
    return Match.objects.get(pk=match.pk)


def faults(match):
    return [seat.faults for seat in match.seats.all()]


def bots_mb():
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_info().rss * ("/bot/main.py" in process.cmdline())
    return total >> 20


def held_mb(budget):
    with budget.locked() as sizes:
        return sum(size.held_mb for size in sizes.values())


def test_small_bots_play_at_once_though_their_limits_would_never_fit(match_of, other_job):
    other_job(200)
    match = attempt(match_of(0, 1))
    assert 2 * match.memory_mb > BUDGET_MB
    assert (match.status, match.attempts, faults(match)) == ("done", 1, [{}, {}])


def test_bots_that_outgrow_what_is_free_wait_for_it_and_are_not_blamed(match_of, other_job, budget):
    end_other_job = other_job(200)
    match = attempt(match_of(50, 51))
    assert (match.status, match.attempts, match.error) == ("waiting", 0, "")
    assert held_mb(budget) == 200

    with ThreadPoolExecutor() as pool:
        second = pool.submit(copy_context().run, attempt_in_thread, match)
        try:
            eventually(lambda: stored(match).is_waiting_for_memory)
            assert memory.is_wanted()
        finally:
            end_other_job()
    assert (second.result().status, faults(match)) == ("done", [{}, {}])
    assert (held_mb(budget), memory.is_wanted()) == (0, False)


def test_a_match_that_is_cancelled_while_it_waits_gives_up_its_place(
    match_of, other_job, monkeypatch
):
    monkeypatch.setattr("tournaments.jobs.leases.RENEWALS_PER_LEASE", 300)
    other_job(BUDGET_MB)
    match = match_of(0, 1)
    with ThreadPoolExecutor() as pool:
        pool.submit(copy_context().run, attempt_in_thread, match)
        try:
            eventually(memory.is_wanted)
        finally:
            Match.objects.cancel()
    assert (stored(match).status, memory.is_wanted()) == ("cancelled", False)


def test_a_match_that_fits_no_host_is_parked_with_the_reason(match_of, settings):
    match = attempt(match_of(150, 151))
    assert (match.status, faults(match)) == ("parked", [{}, {}])
    assert "No host of this arena has more than 300 MB for bots" in match.error
    assert list(Match.objects.too_large()) == [match]

    settings.BOT_MEMORY_MB = 500
    Match.objects.retry()
    assert attempt(match).status == "done"


def test_a_parked_match_says_which_of_its_bots_is_the_large_one(match_of, settings):
    settings.BOT_MEMORY_MB = 128
    assert "Its 2nd bot uses most" in attempt(match_of(0, 150)).error


def test_a_match_that_fits_only_a_larger_host_goes_there(match_of):
    small, large = a_host(python=[]), a_host(python=[])
    Host.objects.filter(pk=small.pk).update(bot_memory_mb=BUDGET_MB)
    Host.objects.filter(pk=large.pk).update(bot_memory_mb=4000)
    match = attempt(match_of(150, 151))
    assert (match.status, match.attempts) == ("waiting", 0)
    needs = needs_of(Match.objects.all())[match.pk]
    assert WorkingHosts().lanes(match.queue, needs) == [own_lane(match.queue, large.key)]

    large.delete()
    (need,) = WorkingHosts().stranded(Match.objects.all())[match.pk]
    assert f"{match.memory_needed_mb} MB of memory" in str(need)


def test_a_bot_that_breaks_its_own_limit_is_still_at_fault(match_of):
    match = match_of(0, 90)
    Match.objects.update(memory_mb=64)
    match = attempt(match)
    assert (match.status, [set(kinds) for kinds in faults(match)]) == ("done", [set(), {"memory"}])


def test_a_check_that_finds_no_room_rejects_nothing(transactional_db, other_job, owner):
    other_job(200)
    version = submit(owner, GAME, "bot", program(holding(100)))
    check_submission(version.submissions.get().pk)
    job = Submission.objects.get()
    assert (job.status, job.attempts, job.version.status) == ("waiting", 0, "checking")


def test_a_players_tables_take_turns_in_a_budget_that_holds_only_one(
    transactional_db, budget, owner, rival, monkeypatch
):
    def has_bots_to_move(table):
        return table.bots_to_move(table.row.get().state())

    def worker(table):
        try:
            for _ in range(20):  # as the page asks, and the sweep sends, again
                if has_bots_to_move(table):
                    follow(table.row.get(), since=0)
                    run_table(table.pk)
        finally:
            connection.close()

    monkeypatch.setattr(table_worker, "queue_length", lambda _: 0)  # no worker reads the queue
    large = active_version(rival, code=holding(160))
    tables = [open_table(owner, GAME, [large], first=True) for _ in range(3)]
    for table in tables:
        end_turn(table)
    with ThreadPoolExecutor(3) as pool:
        for table in tables:
            pool.submit(copy_context().run, worker, table)
        try:
            eventually(lambda: not any(map(has_bots_to_move, tables)))
            assert bots_mb() < BUDGET_MB
            assert [table.row.get().fault_marks() for table in tables] == [[], [], []]
        finally:
            monkeypatch.setattr(table_worker, "queue_length", lambda _: 1)


def test_a_job_that_is_parked_for_another_reason_is_not_called_too_large(job):
    Submission.objects.update(memory_needed_mb=70, attempts=MOST_ATTEMPTS - 1)
    work_on(Submission, job.pk, lambda _: 1 / 0)
    assert (Submission.objects.get().status, Submission.objects.too_large().count()) == (
        "parked",
        0,
    )


def test_a_build_counts_and_gives_its_memory_back(budget):
    build = Script("yes | head -c 150M >/tmp/large; sleep 20")
    with memory.share(None, waiting=pytest.fail), budget.request(150) as other:
        assert other.try_to_start()
        with pytest.raises(memory.NotEnoughMemoryError):
            sandbox().run(build)
        assert held_mb(budget) == memory.FIRST_SHARE_MB + 150


@pytest.mark.parametrize(("needed_mb", "small_job_starts"), [(160, True), (250, False)])
def test_a_large_job_leaves_memory_for_a_small_one_unless_it_needs_it(
    budget, needed_mb, small_job_starts
):
    with memory.share(needed_mb, pytest.fail), budget.request(memory.FIRST_SHARE_MB) as small:
        assert held_mb(budget) >= needed_mb
        assert small.try_to_start() == small_job_starts


def test_a_killed_worker_frees_its_memory(budget):
    code = (
        "import pathlib, sys\nfrom tournaments.jobs.memory_shares import Budget\n"
        "with Budget(pathlib.Path(sys.argv[1]), 300).request(250) as own:\n"
        "    print(own.try_to_start(), flush=True); input()"
    )
    command = [sys.executable, "-c", code, budget.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        assert (worker.stdout.readline(), held_mb(budget)) == (b"True\n", 250)
        worker.kill()
    assert held_mb(budget) == 0


def test_a_small_job_passes_a_large_one_only_while_older_work_keeps_that_waiting():
    long_match, large, small = ShareSize(100, 0), ShareSize(0, 250), ShareSize(0, 64)
    assert may_start([long_match, large, small], 2, BUDGET_MB)
    passed = ShareSize(64, 0)
    assert not may_start([large, passed], 0, BUDGET_MB)
    assert not may_start([large, passed, small], 2, BUDGET_MB)
    assert may_start([large, small], 0, BUDGET_MB)


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/slice/arena", {"slice/memory.max": 1 << 30, "slice/arena/memory.max": "max"}),
        ("4:memory:/docker/abc", {"memory/memory.limit_in_bytes": 1 << 30}),
    ],
)
def test_a_cgroup_of_1_gb_has_room_for_the_arena_and_for_bots(host_with, membership, files):
    host_with(membership, files)
    assert memory.arena_mb() + memory.budget_mb() == 1024
    assert memory.budget_mb() >= memory.most_matches_at_once() * memory.FIRST_SHARE_MB
    assert diagnosis._memory().ok


def test_the_doctor_says_when_a_host_is_too_small(host_with, settings):
    host_with("0::/", {"memory.max": 512 << 20})
    assert not (finding := diagnosis._memory()).ok
    assert "Give this host" in finding.cure

    host_with("0::/", {"memory.max": "max"})
    assert diagnosis._memory().ok
    settings.BOT_MEMORY_MB = 100_000
    assert "lower ARENA_BOT_MEMORY_MB" in diagnosis._memory().cure
