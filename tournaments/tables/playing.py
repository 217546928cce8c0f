"""The person's side of a table. No bot runs here."""

import secrets
from collections.abc import Sequence

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models.functions import Now

from arena_game import GAMES, IllegalActionError, RulesError
from engine.replay import Frame, FrameMaker
from tournaments.games.known import require_open
from tournaments.jobs.leases import MOST_ATTEMPTS
from tournaments.jobs.messages import announce
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.players.accounts import house_player
from tournaments.players.models import Player
from tournaments.spaces.current import everywhere
from tournaments.submissions.models import Version
from tournaments.tables import notifications
from tournaments.tables.models import Opponent, Table

MOST_UNFINISHED = 3  # of one player
TABLES_A_PROCESS = 8  # people think for far longer than bots do, so tables share a process


class Update(msgspec.Struct):
    """What a table's page is told."""

    frames: list[Frame]
    problem: str = ""


def most_open() -> int:
    return TABLES_A_PROCESS * settings.TABLES_AT_ONCE


def open_table(player: Player, game: str, versions: Sequence[Version], first: bool) -> Table:
    """Start a game. The person takes seat 0 if they go `first`, and otherwise a seat by lot."""
    if not versions:
        raise ValidationError("Choose at least one bot to play against.")
    edition, players = require_open(game).edition, len(versions) + 1
    try:
        GAMES[game].check_table_size(players)
    except RulesError as error:
        raise ValidationError(f"{error} Your own seat is one of them.") from None
    seat = 0 if first else secrets.randbelow(players)
    with transaction.atomic():
        Player.objects.lock_account(player.pk)
        _claim_room()
        if player.tables.unfinished().count() >= MOST_UNFINISHED:
            raise ValidationError(
                f"You have {MOST_UNFINISHED} unfinished games, which is the most that a player "
                "may have. Finish or abandon one first."
            )
        table = Table.objects.create(
            player=player,
            game=game,
            game_edition=edition,
            players=players,
            seat=seat,
            queue=Queue.TABLES,
        )
        seats = (number for number in range(players) if number != seat)
        Opponent.objects.bulk_create(
            Opponent(table=table, seat=number, version=version)
            for number, version in zip(seats, versions, strict=True)
        )
        announce(table)
    return table


def act(table: Table, at: int, action: str) -> None:
    """Make the person's action at the position after `at` actions.

    If the game is no longer there, as after a double click or in a second tab, nothing happens.
    """
    if at != table.moves:
        return
    state = table.state()
    if state.over or state.seat != table.seat:
        raise ValidationError("It is not your move.")
    try:
        state.apply(action)
    except IllegalActionError as error:
        raise ValidationError(str(error)) from error
    # A person starts each turn with a click, but is spared those that choose nothing within it.
    while not state.over and state.seat == table.seat and len(state.legal_actions()) == 1:
        state.apply(state.legal_actions()[0])
    with transaction.atomic():
        if not table.row.open().exists():
            _claim_room()
        moved = table.advance(state, table.fault_marks())
    if not moved:
        table.refresh_from_db()
    elif state.over:
        notifications.notify_worker(table.pk)


def follow(table: Table, since: int) -> Update:
    """The person's frames from index `since` on. If the bots are to move, they are called."""
    start = max(0, min(since - 1, table.moves))
    state, faults = table.state(start), table.fault_marks()
    maker = FrameMaker(table.rules, table.seat, start, playing=True)
    frames = [maker.frame(state, [fault for fault in faults if fault.at < start])]
    for action in table.actions[start:]:
        state.apply(action)
        frames.append(maker.frame(state, faults))
    update = Update([frame for frame in frames if frame.index >= since])
    if table.bots_to_move(state):
        _call_bots(table)
        if table.status == JobStatus.PARKED:
            update.problem = (
                "The arena could not run the bots, through no fault of yours or theirs. "
                "The game is kept, and goes on when the staff have it tried again."
            )
        elif table.is_waiting_for_memory:
            update.problem = "The arena is short of memory. The bots move as soon as some is free."
    return update


def resume_at(table: Table) -> int:
    """The position after the person's last action, so that they see what they missed."""
    table.state()  # raises if today's rules do not give this game
    state, index = table.state(0), 0
    for action in table.actions:
        if state.seat == table.seat:
            index = len(state.actions) + 1
        state.apply(action)
    return index


def abandon(table: Table) -> None:
    """An unfinished game leaves no trace."""
    table_id = table.pk
    table.row.unfinished().delete()
    notifications.notify_worker(table_id)


@everywhere()
def _claim_room() -> None:
    """Refuse a new table if too many are open.

    It locks the house's row, so that two people cannot both take the last table.
    """
    Player.objects.select_for_update(no_key=True).get(pk=house_player().pk)
    if Table.objects.open().count() >= most_open():
        raise ValidationError(
            f"All {most_open()} tables of this arena are in use. Try again in a minute or two."
        )


def _call_bots(table: Table) -> None:
    """Wake the worker that holds the table, or else ask for one.

    A running table that nobody listens to has lost its worker, and need not wait for the lease
    to end. Were that worker alive after all, it could store nothing more.
    """
    if table.status == JobStatus.DONE:
        attempts = 0
    elif table.status == JobStatus.RUNNING and not notifications.notify_worker(table.pk):
        attempts = table.attempts
    else:
        return
    unchanged = table.row.filter(status=table.status, lease=table.lease, moves=table.moves)
    if attempts < MOST_ATTEMPTS and unchanged.update(
        status=JobStatus.WAITING, lease=None, attempts=attempts, due_at=Now()
    ):
        announce(table)
