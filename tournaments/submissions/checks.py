"""The build and the short match that a version must get through without a fault."""

import secrets
import time

import msgspec
from django.db import transaction
from django.db.models.functions import Now

from arena_game import GAMES, Game
from engine.building import BuildError
from engine.programs import Program, house_program
from engine.records import GameRecord
from engine.referee import Contender, Limits, play_match
from engine.referee.filling import FILLER
from engine.scheduling.costs import Timing
from tournaments.games.known import rules_of
from tournaments.jobs import shares
from tournaments.jobs.leases import Lease
from tournaments.jobs.messages import announce
from tournaments.jobs.models import UNDER_WAY, JobStatus
from tournaments.jobs.sandbox import sandbox
from tournaments.jobs.toolchains import builder
from tournaments.spaces.current import everywhere
from tournaments.submissions.building import built
from tournaments.submissions.hooks import open_limits
from tournaments.submissions.models import (
    BUILD_FAILURE,
    PASSED,
    Bot,
    Source,
    Submission,
    Version,
    VersionStatus,
)
from tournaments.submissions.rejections import tell_verdict
from tournaments.submissions.uploads import activate_latest, lock_bots_of

CHECK_DEALS = 5
# On a slow clock, all the deals could take an hour.
LONG_ENOUGH_SECONDS = 30
FEWEST_GAMES = 2  # the second shows that a process outlives a game


def check(lease: Lease[Submission]) -> None:
    if _takes_turn(lease):
        owner = lease.job.version.bot.owner
        with shares.charging(None if owner.is_house else owner.pk):
            _build_and_play(lease)


def _build_and_play(lease: Lease[Submission]) -> None:
    version = lease.job.version
    if _has_passed_elsewhere(version):
        with lease.finishing():
            _conclude(version, reason="", log="")
        return
    game = rules_of(version.bot.game)
    version.source.shrink_if_oversized()
    try:
        program = built(version)
    except BuildError as error:
        with lease.finishing():
            _conclude(version, reason=f"{BUILD_FAILURE}: {error}", log=error.words)
        return
    assert program.build
    reason, log, timing = _play(lease, game, program)
    with lease.finishing():
        _conclude(version, reason=reason, log=program.build.words + log)
        Version.objects.filter(pk=version.pk).update(timing=msgspec.to_builtins(timing))
        if not reason and version.source.libraries is None:
            used = builder().libraries_used(program)
            libraries = sorted(used.intersection(program.build.libraries))
            Source.objects.filter(pk=version.source_id).update(libraries=libraries)


def share_house_pass(version: Version) -> None:
    """Pass a house bot at once if another space has checked it."""
    if _has_passed_elsewhere(version):
        _conclude(version, reason="", log="")


@everywhere()
def _has_passed_elsewhere(version: Version) -> bool:
    bot = version.bot
    same = Version.objects.filter(
        source=version.source_id, bot__owner=bot.owner_id, bot__game=bot.game
    )
    passed = same.filter(status__in=PASSED).exclude(bot__space=bot.space_id)
    return bot.owner.is_house and passed.exists()


def check_limits(bot: Bot) -> Limits:
    """The most generous limit of each kind, so that a bot which could play anywhere passes."""
    choices = open_limits(bot.game)
    if not choices or bot.owner.is_house:  # the house must pass, however strict the ladders are
        choices.append(Limits.of(GAMES[bot.game]) if bot.game in GAMES else Limits())
    return Limits(
        move_ms=max(limits.move_ms for limits in choices),
        reserve_ms=max(limits.reserve_ms for limits in choices),
        memory_mb=max(limits.memory_mb for limits in choices),
    )


@transaction.atomic
def record_verdict(version: Version, *, reason: str, log: str) -> None:
    """Store a check's verdict.

    With no reason, the version has passed. It never loses a pass that it already has.
    """
    if lock_bots_of(version.bot.owner_id).is_deleted:
        return
    undecided = [VersionStatus.CHECKING, VersionStatus.REJECTED]
    row = Version.objects.filter(pk=version.pk)
    if row.filter(status=VersionStatus.CHECKING).exists() or not reason:
        tell_verdict(version, rejected=bool(reason))
    row.filter(status__in=undecided).update(
        status=VersionStatus.REJECTED if reason else VersionStatus.RETIRED, reason=reason, log=log
    )
    if not reason:
        activate_latest(version.bot)


@transaction.atomic
def check_again(version: Version) -> bool:
    """Check a rejected version again, for staff.

    Its last upload keeps its time, and so its deadlines.
    """
    if lock_bots_of(version.bot.owner_id).is_deleted:
        return False
    rejected = Version.objects.filter(pk=version.pk, status=VersionStatus.REJECTED)
    if not rejected.update(status=VersionStatus.CHECKING, reason=""):
        return False
    last = version.submissions.latest("pk")
    version.submissions.filter(pk=last.pk).update(
        status=JobStatus.WAITING, lease=None, attempts=0, due_at=Now(), finished_at=None
    )
    announce(last)
    return True


@transaction.atomic
def _takes_turn(lease: Lease[Submission]) -> bool:
    """Whether this check may run now.

    A player's checks run one at a time, and each starts the next.

    Of two that were claimed together, the first to get the lock steps back, so the other goes on.
    """
    owner_id = lease.job.version.bot.owner_id
    lock_bots_of(owner_id)
    running = Submission.objects.filter(version__bot__owner=owner_id, status=JobStatus.RUNNING)
    if list(running.values_list("lease", flat=True)) == [lease.job.lease]:
        return True
    lease.hand_back()
    return False


def _play(lease: Lease[Submission], game: Game, program: Program) -> tuple[str, str, Timing]:
    """Play the check's match.

    Returns the reason to reject the bot, if there is one, its log and its timing.
    """
    bot, seats = lease.job.version.bot, game.table_sizes[0]
    limits = check_limits(bot)
    began, games = time.monotonic(), 0

    def is_enough(record: GameRecord) -> bool:
        nonlocal games
        games += 1
        is_late = time.monotonic() - began > LONG_ENOUGH_SECONDS
        return bool(record.faults) or (is_late and games >= FEWEST_GAMES)

    filler = Contender(f"house:{FILLER}", house_program(bot.game, FILLER))
    candidate, *rivals = play_match(
        game,
        [Contender(str(bot), program), *[filler] * (seats - 1)],
        deals=CHECK_DEALS,
        seed=secrets.token_bytes(32),
        limits=limits,
        launcher=sandbox(),
        check=lease.check,
        stop_after=is_enough,
    ).bots
    if rival := next((each for each in rivals if each.faults), None):
        raise RuntimeError(f"The check ended early, as {rival.name} faulted: {rival.faults[0]}")
    reason = next((f"{fault.kind}: {fault.explanation}" for fault in candidate.faults), "")
    is_cut_short = not reason and games < CHECK_DEALS * seats
    note = f"[The check was cut short after {games} slow games.]" if is_cut_short else ""
    return reason, candidate.log + note, Timing.of(candidate, games, seats, limits)


def _conclude(version: Version, *, reason: str, log: str) -> None:
    """Store the verdict, and finish every upload of the version so far."""
    record_verdict(version, reason=reason, log=log)
    version.submissions.filter(status__in=[*UNDER_WAY, JobStatus.PARKED]).update(
        status=JobStatus.DONE, lease=None, finished_at=Now()
    )
    own = Submission.objects.filter(version__bot__owner=version.bot.owner_id)
    if following := own.filter(status=JobStatus.WAITING).order_by("attempts", "pk").first():
        announce(following)
