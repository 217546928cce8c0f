"""How a person joins a space by their own act: with an invitation, a slip or single sign-on."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, models, transaction

from tournaments.members import custody, log, roles
from tournaments.members.models import ClassList, Invitation, RosterEntry
from tournaments.members.teams import changing
from tournaments.players import identities
from tournaments.players.models import Player
from tournaments.spaces.current import everywhere, within
from tournaments.spaces.scoping import InASpace
from tournaments.submissions.models import Bot

DEAD = "This link no longer works. Ask the organiser for a new one."


def find_invitation(code: str) -> Invitation | None:
    """The invitation with this code, of whichever open space, even if it is used up."""
    with everywhere():
        found = Invitation.objects.filter(code=code.lower(), space__archived_at=None)
        return found.select_related("space", "player").first()


def needs_new_password(player: Player) -> bool:
    """Whether they must choose one to join the current space."""
    has_password = player.has_usable_password() and identities.may_use_password(player)
    return has_password and custody.is_shared_elsewhere(player)


def has_nothing_to_gain(invitation: Invitation, player: Player) -> bool:
    """Whether they are a member already, so that the link keeps its place for someone else."""
    if invitation.space.is_first:
        return invitation.player is None
    return invitation.space.memberships.filter(player=player).exists()


def accept(invitation: Invitation, player: Player, password: str | None = None) -> None:
    """Give the player the invitation's role, and the new password if they need one."""
    signed_in_with = player.password
    if password is not None:
        player.set_password(password)  # slow, so outside the transaction
    with within(invitation.space), transaction.atomic():
        if has_nothing_to_gain(invitation, _enter(player, signed_in_with, password)):
            return
        if not Invitation.objects.filter(pk=invitation.pk).take_place():
            raise ValidationError(DEAD)
        personal = Invitation.objects.working().filter(player=player).first()
        roles.set_role(player, (personal or invitation).role, by=player)


def take_place_of(entry: RosterEntry, player: Player, password: str | None = None) -> None:
    """Give a player the place of an account that a list made and nobody has used."""
    signed_in_with = player.password
    if password is not None:
        player.set_password(password)
    with within(entry.space), transaction.atomic():
        custody.lock_accounts([entry.player, player])
        _enter(player, signed_in_with, password)
        merge_unused(entry.player, into=player)


def _enter(player: Player, signed_in_with: str, password: str | None) -> Player:
    """Lock the account, and shut other spaces' organisers out of it."""
    stored = Player.objects.lock_account(player.pk)
    if stored.password != signed_in_with or (password is None and needs_new_password(stored)):
        raise ValidationError("Your password has just changed. Sign in again.")
    if not custody.made_here(player):
        custody.end_shared_link(player)
    if password is not None:
        player.email = ""  # an organiser could have put theirs there, to reset the password
        player.save(update_fields=["password", "email"])
    return stored


@transaction.atomic
def merge_unused(unused: Player, *, into: Player) -> None:
    """Move all that a never-used account of the current space has to another, and delete it.

    The caller has made sure that both are one person's.
    """
    custody.lock_accounts([unused, into])
    if not is_unused(unused):
        raise ValidationError(DEAD)
    if RosterEntry.objects.filter(player=into).exists():
        raise ValidationError(f"{into} is on the class list already. Tell the organiser.")
    role = roles.memberships().get(player=unused).role
    RosterEntry.objects.filter(player=unused).update(player=into, made_account=False)
    if not roles.memberships().filter(player=into).exists():
        roles.set_role(into, role, by=into)
    if team := changing.teams_of([unused]).get(unused.pk):
        changing.lock()
        changing.move({into: team, unused: None}, by=into)
    _move_rows(unused, into)
    log.record(log.PEOPLE, "Took a place on the class list.", by=into, about=into)
    with everywhere():  # another space's list may name it too
        into.class_lists.add(*ClassList.objects.filter(players=unused))
        Invitation.objects.filter(player=into, space__memberships__player=into).delete()
        unused.delete()


def is_unused(player: Player) -> bool:
    """Whether the current space made the account, and it has never been used."""
    stored = Player.objects.filter(pk=player.pk, last_login=None, is_active=True).first()
    if stored is None or stored.has_usable_password() or stored.tokens.exists():
        return False
    return not Bot.objects.filter(owner=player).exists() and bool(custody.in_custody([player]))


def _move_rows(unused: Player, into: Player) -> None:
    """Move its other rows, such as an extension. Of two that are alike, the player's stays."""
    for relation in Player._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and issubclass(relation.field.model, InASpace):
            table: Any = relation.field.model._base_manager
            name = relation.field.name
            for pk in list(table.filter(**{name: unused}).values_list("pk", flat=True)):
                row = table.filter(pk=pk)
                try:
                    with transaction.atomic():
                        row.update(**{name: into})
                except IntegrityError:
                    row.delete()
