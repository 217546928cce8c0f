"""The worker's side of a table: it keeps the bots' processes while the person is playing."""

import time

from arena_game import Game, State
from engine.referee import Limits, live
from tournaments.jobs import memory, shares
from tournaments.jobs.leases import Lease, LeaseLostError
from tournaments.jobs.messages import queue_length
from tournaments.jobs.queues import Queue
from tournaments.jobs.sandbox import sandbox
from tournaments.submissions.building import playable
from tournaments.tables.models import Table
from tournaments.tables.notifications import Wait
from tournaments.tables.opponents import main_ladder
from tournaments.teams.owners import owner_for

IDLE_SECONDS = 60.0
LISTEN_SECONDS = 0.1  # between looks at whether another table needs this process
SHOW_SECONDS = 0.25  # a slow bot's moves are stored as they come
SHARE_SECONDS = 2.0  # after which bots that are still moving make way for another table


def run_bots(lease: Lease[Table], wait: Wait) -> None:
    table = lease.job
    game, payer = table.rules, owner_for(table.player)
    opponents = table.opponents.select_related("version__source")
    programs = {opponent.seat: playable(opponent.version) for opponent in opponents}
    with live.seated(
        game,
        programs,
        seed=bytes.fromhex(table.seed),
        limits=_limits(game),
        launcher=sandbox(),
        check=lease.check,
    ) as bots:
        while True:
            state = table.state()
            with shares.charging(payer.pk):
                _move_bots(table, state, bots)
            if state.over:
                bots.end(state, table.fault_marks())
                break
            if table.bots_to_move(state) or not (later := _await_person(table, wait)):
                break
            table = later
    with lease.finishing():
        pass  # every move is stored already


def _limits(game: Game) -> Limits:
    """The limits of the game's main ladder, for which the bots were written."""
    ladder = main_ladder(game.slug)
    return ladder.limits if ladder else Limits.of(game)


def _move_bots(table: Table, state: State, bots: live.Opponents) -> None:
    """Move the bots until the person is to move, or another table is due this process."""
    faults = table.fault_marks()
    began = shown = time.monotonic()
    while table.bots_to_move(state):
        bots.move(state, faults)
        if table.bots_to_move(state) and time.monotonic() < shown + SHOW_SECONDS:
            continue
        if not table.advance(state, faults, lease=table.lease):
            raise LeaseLostError
        shown = time.monotonic()
        if shown > began + SHARE_SECONDS and _in_demand():
            return


def _await_person(table: Table, wait: Wait) -> Table | None:
    """Wait for the table to change, and return it. None if this process is needed elsewhere."""
    deadline = time.monotonic() + IDLE_SECONDS
    while time.monotonic() < deadline:
        if wait(LISTEN_SECONDS):
            if not (later := table.row.filter(lease=table.lease).first()):
                raise LeaseLostError
            if later.moves != table.moves:
                return later
        elif _in_demand():
            break
    return None


def _in_demand() -> bool:
    """Whether another table waits for this process, or any job for the memory of its bots."""
    # A message stays in the queue only while no process is free to take it.
    return queue_length(Queue.TABLES.value) > 0 or memory.is_wanted()
