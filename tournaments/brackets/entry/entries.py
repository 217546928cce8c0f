"""Entering and leaving a tournament before its start. Refusals are ValidationErrors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from engine.formats.setup import MAX_ENTRANTS
from tournaments.brackets.entry.eligibility import obstacles
from tournaments.brackets.entry.lineup import all_pupils, deadline_with, gather
from tournaments.brackets.models import Admission, Entrant, Entry, Seeding, Tournament
from tournaments.members import log
from tournaments.members.models import ClassList
from tournaments.players.models import Player
from tournaments.players.names import split_bot_name
from tournaments.spaces import rules
from tournaments.submissions.models import Bot
from tournaments.teams import owners
from tournaments.teams.models import TeamMember


@contextmanager
def before_the_start(tournament: Tournament) -> Iterator[None]:
    with tournament.changing():
        if not tournament.awaits_start:
            raise ValidationError("That can be done only before the tournament starts.")
        yield


@contextmanager
def _while_not_deleted(player: Player) -> Iterator[Player]:
    """A transaction that the account's deletion or a change of team waits for.

    It gives the owner that they play for. Lock the tournament inside it.
    """
    with transaction.atomic():
        yield owners.lock_owner_for(player)


def with_teammates(player: Player) -> QuerySet[Player]:
    """All whose terms hold for a player or a team: the owner of its bots, and a team's members."""
    owner = owners.owner_for(player).pk
    return Player.objects.filter(
        Q(pk=owner) | Q(pk__in=TeamMember.objects.filter(team=owner).values("player"))
    )


def find_bots(game: str, names: Sequence[str], asker: str = "") -> list[Bot]:
    """The game's bots with these names. A name with no owner is `asker`'s."""
    if len(names) > MAX_ENTRANTS:
        raise ValidationError(f"A tournament takes at most {MAX_ENTRANTS:,} entrants.")
    of_game = Bot.objects.filter(game=game).select_related("owner")
    bots = {split_bot_name(alias): bot for bot in of_game if (alias := bot.alias)}
    bots |= {split_bot_name(str(bot)): bot for bot in of_game}
    found = []
    for name in names:
        bot = bots.get(split_bot_name(name, asker))
        if bot is None:
            raise ValidationError(
                f"There is no bot {name!r:.90} in this game. Write owner/name or house:name."
            )
        found.append(bot)
    for bot, times in Counter(found).items():
        if times > 1:
            raise ValidationError(f"{bot} is listed more than once.")
    return found


def require_invitation(tournament: Tournament, code: str) -> None:
    if not constant_time_compare(code, tournament.invitation):
        raise PermissionDenied("This invitation is not valid. Ask the organiser for the link.")


def accept_invitation(tournament: Tournament, player: Player, code: str) -> None:
    require_invitation(tournament, code)
    with _while_not_deleted(player):
        tournament.admissions.get_or_create(player=player)


def is_expected(tournament: Tournament, player: Player) -> bool:
    """Whether their latest bot plays without their entering it."""
    side = with_teammates(player)
    return (
        tournament.entered_classes.filter(class_list__players__in=side).exists()
        or tournament.admissions.filter(player__in=side, automatic=True).exists()
        or (tournament.enters_all_pupils and all_pupils().filter(pk__in=side).exists())
    )


def needs_invitation(tournament: Tournament, player: Player) -> bool:
    if tournament.entry != Entry.INVITATION or rules.SET_UP.allows(player):
        return False
    is_admitted = tournament.admissions.filter(player__in=with_teammates(player)).exists()
    return not is_admitted and not is_expected(tournament, player)


def deadline_of(tournament: Tournament, player: Player) -> datetime | None:
    admissions = tournament.admissions.filter(player__in=with_teammates(player))
    return deadline_with(tournament, admissions.aggregate(last=Max("extension"))["last"])


def why_closed_to(tournament: Tournament, player: Player) -> str | None:
    deadline = None if rules.SET_UP.allows(player) else deadline_of(tournament, player)
    if not tournament.awaits_start or (deadline and deadline < timezone.now()):
        return "Entry has closed."
    if needs_invitation(tournament, player):
        return "Entry is by invitation. Ask the organiser for the link."
    return None


def enter_one(tournament: Tournament, actor: Player, bot: Bot) -> None:
    """Enter a bot at someone's request. An organiser can enter any, beyond every limit."""
    if rules.SET_UP.allows(actor):
        enter_bots(tournament, actor, [bot])
    else:
        enter_own(tournament, actor, bot)


def enter_own(tournament: Tournament, player: Player, bot: Bot) -> None:
    if not bot.belongs_to(player):
        raise PermissionDenied("You can enter only your own bots.")
    with _while_not_deleted(player) as owner, tournament.changing():
        if reason := why_closed_to(tournament, player):
            raise ValidationError(reason)
        most = tournament.entries_per_player
        others = tournament.entrants.filter(bot__owner=owner).exclude(bot=bot)
        if others.count() >= most:  # those that can no longer play make room
            barred = obstacles([entrant.bot for entrant in others.select_related("bot__owner")])
            others.filter(bot__in=list(barred)).delete()
        if others.count() >= most:
            each = "team" if owner.is_team else "player"
            raise ValidationError(f"Each {each} may enter {most}. Withdraw a bot first.")
        _add(tournament, [bot])
        tournament.log.create(actor=player, text=f"Entered {bot}.")


def enter_bots(tournament: Tournament, organiser: Player | None, bots: Sequence[Bot]) -> None:
    """Enter anyone's bots. No deadline, invitation or limit on a player's entries applies."""
    with before_the_start(tournament):
        _add(tournament, bots)
        tournament.log.create(actor=organiser, text=f"Entered {', '.join(map(str, bots))}.")


def enter_class(tournament: Tournament, organiser: Player, class_list: ClassList) -> None:
    """Enter a class.

    Whoever is a member at the start plays with the bot that they uploaded last.
    """
    with before_the_start(tournament):
        _, is_new = tournament.entered_classes.get_or_create(class_list=class_list)
        if is_new:
            tournament.log.create(actor=organiser, text=f"Entered the class {class_list}.")


def remove_class(tournament: Tournament, organiser: Player, class_list: ClassList) -> None:
    """Remove a class. Bots that were entered one by one stay."""
    with before_the_start(tournament):
        removed, _ = tournament.entered_classes.filter(class_list=class_list).delete()
        if not removed:
            raise ValidationError(f"The class {class_list} is not entered.")
        remaining = set(tournament.entered_classes.values_list("class_list__name", flat=True))
        for deleted_pupil in tournament.participants.all():
            names = deleted_pupil.class_names
            if not remaining or (class_list.name in names and remaining.isdisjoint(names)):
                deleted_pupil.delete()
        tournament.log.create(actor=organiser, text=f"Removed the class {class_list}.")


def enter_players(
    tournament: Tournament, organiser: Player, players: Iterable[Player], who: str
) -> None:
    """Enter players. Each plays with the bot that they upload last."""
    with before_the_start(tournament):
        Admission.objects.bulk_create(
            [Admission(tournament=tournament, player=one, automatic=True) for one in players],
            update_conflicts=True,
            unique_fields=["tournament", "player"],
            update_fields=["automatic"],
        )
        tournament.log.create(actor=organiser, text=f"Entered {who}.")


def take_out(
    tournament: Tournament, actor: Player, bot: Bot, *, may_be_replaced: bool = False
) -> None:
    """Take a bot out before the start.

    Unless it `may_be_replaced`, its owner is entered automatically again only by a later upload.
    """
    with before_the_start(tournament):
        lineup = gather(tournament)
        if bot not in lineup.bots:
            raise ValidationError(f"{bot} is not entered.")
        is_replaced = may_be_replaced or bot in [entrant.bot for entrant in lineup.replaced]
        if bot.owner in lineup.expected and not is_replaced:
            left = {"left_at": timezone.now(), "was_removed": not bot.belongs_to(actor)}
            tournament.admissions.update_or_create(player=bot.owner, defaults=left)
        tournament.entrants.filter(bot=bot).delete()
        tournament.log.create(actor=actor, text=f"Withdrew {bot}.")


def require_future(moment: datetime) -> None:
    if moment <= timezone.now():
        raise ValidationError("That time has passed. Check the date and the time zone.")


def written_time(tournament: Tournament, moment: datetime) -> str:
    return f"{moment.astimezone(tournament.zone):%-d %B %Y, %H:%M %Z}"


def extend(tournament: Tournament, actor: Player, player: Player, until: datetime) -> None:
    with _while_not_deleted(player), before_the_start(tournament):
        store_extension(tournament, actor, player, until)
        require_future(until)


def store_extension(tournament: Tournament, actor: Player, owner: Player, until: datetime) -> None:
    """Store and log a player's or team's own deadline. Hold the tournament's lock."""
    if tournament.entry_ends is None:
        raise ValidationError("There is no deadline to extend: entry is open until the start.")
    if until <= tournament.entry_ends:
        raise ValidationError("An extension must end after the deadline.")
    tournament.admissions.update_or_create(player=owner, defaults={"extension": until})
    when = written_time(tournament, until)
    tournament.log.create(actor=actor, text=f"Gave {owner} until {when}.")
    log.record(log.DEADLINES, f"{tournament}: has until {when}.", by=actor, about=owner)


def seed_by_hand(tournament: Tournament, organiser: Player, wanted: dict[int, int]) -> None:
    """Set the seeds.

    `wanted` maps bots to seeds. One that is moved takes its seed, and the rest close up.
    """
    with before_the_start(tournament):
        lineup = gather(tournament)
        entrants = lineup.entrants
        moved = [e for e in entrants if wanted.get(e.bot_id, e.seed) != e.seed]
        order = [
            entrant for entrant in entrants if wanted.get(entrant.bot_id) in (None, entrant.seed)
        ]
        for entrant in sorted(moved, key=lambda entrant: wanted[entrant.bot_id]):
            order.insert(max(0, wanted[entrant.bot_id] - 1), entrant)
        for position, entrant in enumerate(order):
            entrant.position = position
        Entrant.objects.bulk_update([e for e in order if e.pk], ["position"], batch_size=200)
        # The seed of an automatic entry is its player's, who may yet upload another bot.
        places = {e.bot.owner_id: e.position for e in order if e.bot.owner in lineup.expected}
        Admission.objects.bulk_create(
            [Admission(tournament=tournament, player_id=pk, position=places[pk]) for pk in places],
            update_conflicts=True,
            unique_fields=["tournament", "player"],
            update_fields=["position"],
        )
        tournament.seeding = Seeding.HAND
        tournament.log.create(actor=organiser, text="Set the seeds by hand.")


def _add(tournament: Tournament, bots: Sequence[Bot]) -> None:
    for bot in bots:
        if bot.game != tournament.game:
            raise ValidationError(f"{bot} does not play {tournament.get_game_display()}.")
    if refusals := obstacles(bots):
        raise ValidationError(list(refusals.values()))
    returning = tournament.admissions.filter(player__in=[bot.owner_id for bot in bots])
    returning.update(left_at=None, was_removed=False)
    new = [Entrant(tournament=tournament, bot=bot) for bot in bots]
    Entrant.objects.bulk_create(new, ignore_conflicts=True)
    if tournament.entrants.count() > MAX_ENTRANTS:
        raise ValidationError(f"A tournament takes at most {MAX_ENTRANTS:,} entrants.")
