"""What the drill does to an arena. Each returns once its cause is gone."""

import errno
import signal
import time
from contextlib import suppress

import psutil

from tests.support.waiting import eventually

PAST_THE_LEASE = 40  # seconds
BRIEFLY = 2


def kill_a_match(rig):
    """Killed a worker's process in the middle of a match"""
    _freeze_in_a_match(rig).kill()
    _outlast_its_lease(rig)


def kill_a_host(rig):
    """Killed every process of a host"""
    _freeze_in_a_match(rig)
    rig.worker.process.send_signal(signal.SIGSTOP)
    for process in rig.worker.processes():
        with suppress(psutil.NoSuchProcess):
            if process.name().startswith("arena"):  # its bots must go by themselves
                process.kill()
    rig.worker.process.kill()
    rig.worker.process.wait()
    rig.start_worker()
    _outlast_its_lease(rig)


def stop_a_host(rig):
    """Stopped a host with SIGTERM in the middle of a match"""
    player = _freeze_in_a_match(rig)
    rig.worker.process.terminate()
    player.resume()
    assert rig.worker.process.wait(60) == 0
    rig.start_worker()


def freeze_a_worker(rig):
    """Froze a worker past its lease, and let it return"""
    frozen = _freeze_in_a_match(rig)
    _outlast_its_lease(rig)
    frozen.resume()


def empty_redis(rig):
    """Killed Redis, and restarted it empty"""
    rig.kill_redis()
    time.sleep(BRIEFLY)
    rig.start_redis()


def crash_postgresql(rig):
    """Crashed PostgreSQL, and restarted it"""
    player = _freeze_in_a_match(rig)
    rig.postgresql.crash()
    player.resume()
    time.sleep(BRIEFLY if rig.hurry else PAST_THE_LEASE)
    rig.postgresql.start()


def fill_the_disk(rig):
    """Filled the disk under PostgreSQL and the data folders"""
    before = _failures_for_space(rig)
    ballast = rig.disk / "ballast"

    def has_hurt():
        with ballast.open("ab", buffering=0) as file:
            try:
                while file.write(bytes(2**20)):  # the disk is small, and the drill's own
                    pass
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
        return _failures_for_space(rig) > before

    eventually(has_hurt)
    time.sleep(BRIEFLY if rig.hurry else PAST_THE_LEASE)
    ballast.unlink()
    rig.postgresql.revive()


def run_two_schedulers(rig):
    """Ran two schedulers, as it does throughout"""
    assert len(rig.named("arena-scheduler")) == 2


FAULTS = [
    run_two_schedulers,
    kill_a_match,
    freeze_a_worker,
    empty_redis,
    crash_postgresql,
    kill_a_host,
    fill_the_disk,
    stop_a_host,
]


def _freeze_in_a_match(rig):
    """Stop the worker's match process at a moment when it has bots running, and return it."""

    def attempt():
        for process in rig.named("arena-matches", rig.worker):
            if process.ppid() != rig.worker.process.pid:  # of the pool, not its keeper
                process.suspend()
                if process.children():
                    return process
                process.resume()
        return None

    return eventually(attempt)


def _outlast_its_lease(rig):
    leases = [row[0] for row in rig.sql("SELECT lease FROM matches_match WHERE status = 'running'")]
    held = "SELECT id FROM matches_match WHERE status = 'running' AND lease = ANY(%s)"
    if rig.hurry:
        rig.sql(
            f"UPDATE matches_match SET due_at = now() WHERE id IN ({held} FOR UPDATE SKIP LOCKED)",
            leases,
        )
    eventually(lambda: not rig.sql(held, leases))


def _failures_for_space(rig):
    return sum(
        attempt["outcome"] == "postponed" or "No space left" in attempt.get("error", "")
        for attempt in rig.attempts()
    )
