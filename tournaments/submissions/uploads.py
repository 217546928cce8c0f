"""Storing an upload as a version, and deciding which version plays."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from engine.programs import Program, ProgramError, read_upload
from engine.programs.limits import MB
from engine.programs.manifest import with_fixed_params
from engine.programs.params import read_json
from tournaments.games.known import require_open
from tournaments.jobs.messages import announce
from tournaments.jobs.models import JobStatus
from tournaments.jobs.queues import Queue
from tournaments.jobs.toolchains import offers
from tournaments.players.accounts import house_player
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.submissions import quotas
from tournaments.submissions.editing import is_editable
from tournaments.submissions.models import PASSED, Bot, Source, Submission, Version, VersionStatus
from tournaments.teams import owners
from tournaments.teams.models import Team


def read_uploaded_file(file: UploadedFile[bytes], params: str = "") -> Program:
    """Read an upload. `params` is a JSON object of parameters to fix in it."""
    try:
        # One byte past the limit is enough to be refused for it.
        data = file.read(settings.UPLOAD_MB * MB + 1)
        program = read_upload(file.name or "", data, settings.UPLOAD_MB)
        return with_fixed_params(program, read_json(params)) if params else program
    except ProgramError as error:
        raise ValidationError(str(error)) from None


def submit(
    player: Player, game: str, name: str, program: Program, *, as_reference: bool = False
) -> Version:
    """Store a program as a version of the named bot, which is their team's if they are in one.

    Content seen before is the same version. A reference bot is the house's, and starts hidden.
    """
    named = Bot(game=game, name=name)
    if as_reference:
        rules.SET_UP.require(player)
        named.is_reference, named.on_ladders, named.watchable = True, False, False
    return store(house_player() if as_reference else player, named, program)


def store(player: Player, named: Bot, program: Program) -> Version:
    """Add a version to the player's bot of that name. The unsaved `named` is used if it is new."""
    game, name, named.owner = named.game, named.name, owners.owner_for(player)
    is_member = rules.TAKE_PART.allows(player)
    _validate(named)
    _require_language(program)
    quotas.require_upload(named.owner)  # spares the packing; it is enforced again under the lock
    stored = Source.objects.filter(pk=program.digest).values_list("archive", flat=True).first()
    archive = bytes(stored or program.pack())  # slow for a large bot, so before any lock is held
    with transaction.atomic():
        owner = named.owner = owners.lock_owner_for(player)
        if is_member:  # they may have been removed while this was packed
            rules.forget_roles(player)
            rules.TAKE_PART.require(player)
        bot = owner.bots.filter(game=game, name__iexact=name).first() or named
        if bot is named:
            _require_own_name(owner)
            _require_no_reference(player, bot)
            quotas.require_room_for_bot(owner)
            bot.save()
        elif bot.is_reference != named.is_reference:
            raise ValidationError(f"{bot} is one of the game's house bots. Choose another name.")
        source = Source(program.digest, archive)
        quotas.require_room_for_source(owner, source.digest, len(archive))
        # Written even if it is known, as it may have been emptied, or be about to be.
        Source.objects.bulk_create(
            [source], update_conflicts=True, update_fields=["archive"], unique_fields=["digest"]
        )
        newest = bot.versions.aggregate(number=Max("number", default=0))["number"]
        facts = {"language": program.language, "editable": is_editable(program)}
        first = {"number": newest + 1, "uploader": player if owner.is_team else None}
        version, _ = bot.versions.update_or_create(
            source=source, defaults=facts, create_defaults=first | facts
        )
        return _enter(version)


def _validate(bot: Bot) -> None:
    require_open(bot.game)
    try:
        bot.clean_fields()
    except ValidationError as error:
        problems = error.message_dict.items()
        raise ValidationError([f"{field}: {' '.join(said)}" for field, said in problems]) from None


def _require_own_name(owner: Player) -> None:
    """Refuse a player who came after a team took their name, as both would have one address."""
    if not owner.is_team and Team.objects.filter(owner__team_name__iexact=owner.username).exists():
        raise ValidationError(
            f"A team here is called {owner}, as you are. Ask the organiser to rename it."
        )


def _require_no_reference(player: Player, new: Bot) -> None:
    """Refuse what is likely a reference bot's next version, whose games would become public."""
    same = Bot.objects.filter(is_reference=True, game=new.game, name__iexact=new.name)
    if not player.is_house and rules.SET_UP.allows(player) and (bot := same.first()):
        raise ValidationError(
            f"{bot} is a reference bot. To give it a new version, upload this as a reference bot "
            "too (`arena submit --reference`). For a bot of your own, choose another name."
        )


def _require_language(program: Program) -> None:
    """Refuse a language that no worker has. While no worker is reporting, any is accepted."""
    installed = {offer.slug: offer.title for offer in offers() if offer.versions}
    if installed and program.language not in installed:
        raise ValidationError(
            f"This bot is in {program.definition.title}, which is not installed on this arena. "
            f"It has {', '.join(installed.values())}. The organiser can add more."
        )


@transaction.atomic
def submit_version(version: Version) -> Version:
    """Make a version the one that plays: at once if it has passed a check, else after one."""
    require_open(version.bot.game)
    if (owner := owners.lock_owner_for(version.bot.owner)) != version.bot.owner:
        raise ValidationError(
            f"While you are in the team {owner}, only its bots play. Upload this as one of them."
        )
    version.refresh_from_db(fields=["status"])
    if version.status == VersionStatus.DELETED:
        raise ValidationError(f"The source of {version} was deleted. Upload it again.")
    return _enter(version)


def _enter(version: Version) -> Version:
    bot = version.bot
    quotas.require_upload(bot.owner)
    bot.refresh_from_db(fields=["retired"])
    if not Bot.objects.in_use().filter(pk=bot.pk).exists():
        quotas.require_room_for_bot(bot.owner)
    Version.objects.filter(pk=version.pk).update(unretires=bot.retired)
    if version.has_passed:
        version.submissions.create(
            queue=Queue.CHECKS, status=JobStatus.DONE, finished_at=timezone.now()
        )
        activate_latest(bot)
    else:
        Version.objects.filter(pk=version.pk).update(status=VersionStatus.CHECKING, reason="")
        shares_a_check = version.submissions.under_way().exists()
        submission = version.submissions.create(queue=Queue.CHECKS)
        if not shares_a_check:
            announce(submission)
    version.refresh_from_db()
    return version


def activate_latest(bot: Bot) -> None:
    """Activate the last upload that has passed, whatever the order in which the checks ended.

    A retired bot comes back only with a version that was sent after it was retired.
    """
    bot.refresh_from_db(fields=["retired"])
    if bot.retired:
        if not bot.versions.filter(status__in=PASSED, unretires=True).exists():
            return
        bot.retired = False
        bot.save(update_fields=["retired"])
        bot.versions.filter(unretires=True).update(unretires=False)
    passed = Submission.objects.filter(version__bot=bot, version__status__in=PASSED)
    latest = passed.latest("pk").version_id
    bot.versions.filter(status=VersionStatus.ACTIVE).exclude(pk=latest).update(
        status=VersionStatus.RETIRED
    )
    bot.versions.filter(pk=latest, status=VersionStatus.RETIRED).update(
        status=VersionStatus.ACTIVE, activated_at=timezone.now()
    )


def lock_bots_of(owner_id: int) -> Player:
    """Lock a player's bots until the transaction ends.

    It locks the player's row, as a bot may be new.
    """
    return Player.objects.select_for_update(no_key=True).get(pk=owner_id)
