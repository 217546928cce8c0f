"""The build and the short match that a version must get through without a fault."""

import secrets

from django.db import transaction

from engine.building import BuildError
from engine.games import GAMES
from engine.programs import house_program
from engine.referee import Contender, Limits, play_match
from tournaments.jobs.leases import Lease
from tournaments.jobs.sandbox import sandbox
from tournaments.submissions.models import BUILD_FAILURE, Submission, Version, VersionStatus
from tournaments.submissions.uploads import activate_latest, lock_bots_of

CHECK_DEALS = 5


def check(lease: Lease[Submission]) -> None:
    version = lease.job.version
    game = GAMES[version.bot.game]
    try:
        program = version.source.program()
    except BuildError as error:
        with lease.finishing():
            record_verdict(version, reason=f"{BUILD_FAILURE}: {error}", log=error.words)
        return
    assert program.build
    result = play_match(
        game,
        [
            Contender(str(version.bot), program),
            Contender("house:random", house_program(game.slug, "random")),
        ],
        deals=CHECK_DEALS,
        seed=secrets.token_bytes(32),
        limits=Limits(),
        launcher=sandbox(),
        on_game=lambda _: lease.check(),
        stop_at_first_fault=True,
    )
    candidate, rival = result.bots
    if rival.faults:
        raise RuntimeError(f"The check ended early, as {rival.name} faulted: {rival.faults[0]}")
    reason = next((f"{fault.kind}: {fault.explanation}" for fault in candidate.faults), "")
    with lease.finishing():
        record_verdict(version, reason=reason, log=program.build.words + candidate.log)
        if not reason and version.source.libraries is None:
            used = program.definition.libraries_used(program.files)
            version.source.libraries = sorted(used.intersection(program.build.libraries))
            version.source.save(update_fields=["libraries"])


@transaction.atomic
def record_verdict(version: Version, *, reason: str, log: str) -> None:
    """With no reason, the version has passed. It never loses a pass that it already has."""
    lock_bots_of(version.bot.owner_id)
    undecided = [VersionStatus.CHECKING, VersionStatus.REJECTED]
    Version.objects.filter(pk=version.pk, status__in=undecided).update(
        status=VersionStatus.REJECTED if reason else VersionStatus.RETIRED, reason=reason, log=log
    )
    if not reason:
        activate_latest(version.bot)
