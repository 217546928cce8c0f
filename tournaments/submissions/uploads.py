"""From uploaded bytes to the version that plays."""

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from engine.programs import MAX_UPLOAD_BYTES, Program, ProgramError, read_upload
from tournaments.jobs.messages import announce
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.jobs.toolchains import offers
from tournaments.players.models import Player
from tournaments.submissions.models import PASSED, Bot, Source, Submission, Version, VersionStatus


def read_uploaded_file(file: UploadedFile[bytes]) -> Program:
    try:
        # One byte past the limit is enough to be refused for it.
        return read_upload(file.name or "", file.read(MAX_UPLOAD_BYTES + 1))
    except ProgramError as error:
        raise ValidationError(str(error)) from None


def submit(owner: Player, game: str, name: str, program: Program) -> Version:
    """Store a program as a version of the named bot. Content seen before is the same version."""
    named = Bot(owner=owner, game=game, name=name)
    named.clean_fields()
    _require_language(program)
    archive = program.pack()  # slow for a large bot, so before any lock is held
    with transaction.atomic():
        lock_bots_of(owner.pk)
        bot = owner.bots.filter(game=game, name__iexact=name).first() or named
        bot.save()
        Source.objects.bulk_create([Source(program.digest, archive)], ignore_conflicts=True)
        newest = bot.versions.aggregate(number=Max("number", default=0))["number"]
        version, _ = bot.versions.get_or_create(
            source_id=program.digest, defaults={"number": newest + 1, "language": program.language}
        )
        return submit_version(version)


def _require_language(program: Program) -> None:
    """While no worker is reporting, nothing is known to be missing."""
    installed = {offer.slug: offer.title for offer in offers() if offer.versions}
    if installed and program.language not in installed:
        raise ValidationError(
            f"This bot is in {program.definition.title}, which is not installed on this arena. "
            f"It has {', '.join(installed.values())}. The organiser can add more."
        )


@transaction.atomic
def submit_version(version: Version) -> Version:
    """Make a version the one that plays: at once if it has passed a check, else after one."""
    lock_bots_of(version.bot.owner_id)
    version.refresh_from_db(fields=["status"])
    if version.has_passed:
        version.submissions.create(
            queue=Queue.CHECKS, status=JobStatus.DONE, finished_at=timezone.now()
        )
        activate_latest(version.bot)
    else:
        Version.objects.filter(pk=version.pk).update(status=VersionStatus.CHECKING, reason="")
        announce(version.submissions.create(queue=Queue.CHECKS))
    version.refresh_from_db()
    return version


def activate_latest(bot: Bot) -> None:
    """The order of upload decides which version plays, not the order in which checks end."""
    passed = Submission.objects.filter(version__bot=bot, version__status__in=PASSED)
    latest = passed.latest("pk").version_id
    bot.versions.filter(status=VersionStatus.ACTIVE).exclude(pk=latest).update(
        status=VersionStatus.RETIRED
    )
    bot.versions.filter(pk=latest, status=VersionStatus.RETIRED).update(
        status=VersionStatus.ACTIVE, activated_at=timezone.now()
    )


def lock_bots_of(owner_id: int) -> None:
    """One change at a time to a player's bots. The lock is the player's, as a bot may be new."""
    Player.objects.select_for_update(no_key=True).get(pk=owner_id)
