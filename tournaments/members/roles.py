"""Giving and ending roles in the current space. Refusals are ValidationErrors.

A player's row is locked before the space's, as deleting an account does.
"""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tournaments.members import custody, log
from tournaments.members.models import ClassList, Invitation, RosterEntry
from tournaments.members.teams import changing
from tournaments.players import password_links
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.spaces.current import current_space, current_space_id
from tournaments.spaces.models import Membership, Role, Space
from tournaments.spaces.models.space import FIRST_SPACE_ID
from tournaments.submissions.models import Bot
from tournaments.submissions.retiring import retire_bot

LAST_ORGANISER = "{} is the only organiser of {}. Make someone else an organiser first."


def memberships() -> QuerySet[Membership]:
    return Membership.objects.filter(space=current_space_id())


def find_account(username: str) -> Player:
    """The open account that an organiser names. A closed one is answered as one that is missing."""
    accounts = Player.objects.people().filter(is_active=True)
    if player := accounts.filter(username__iexact=username.strip()).first():
        return player
    raise ValidationError(f"There is no account {username!r:.50}. Give the exact username.")


@transaction.atomic
def give_role(player: Player, role: str, *, by: Player | None) -> Invitation | None:
    """Add a player to the space, or change their role.

    If another space's organisers may have their password, they get the role only when they open
    the personal link that this returns.
    """
    stored = Player.objects.lock_account(player.pk)
    if not custody.made_here(player):
        custody.end_shared_link(player)
    if custody.is_shared_elsewhere(stored) and not memberships().filter(player=player).exists():
        return _offer_role(player, role, by)
    set_role(player, role, by=by)
    return None


def _offer_role(player: Player, role: str, by: Player | None) -> Invitation:
    offer = Invitation.objects.working().filter(player=player, role=role).first()
    if offer is None:
        [offer] = invite_personally([player], role)
        log.record(log.PEOPLE, f"Invited as {_with_article(role)}.", by=by, about=player)
    return offer


def invite_personally(
    players: Sequence[Player], role: str = Role.MEMBER, *, from_list: bool = False
) -> list[Invitation]:
    """Give each a personal link, in place of any other."""
    Invitation.objects.filter(player__in=players).delete()
    until = timezone.now() + password_links.LIFETIME
    return Invitation.objects.bulk_create(
        Invitation(player=player, role=role, from_list=from_list, expires_at=until)
        for player in players
    )


def set_role(player: Player, role: str, *, by: Player | None) -> None:
    """Store a role that is safe to give. Call it with the player's row locked."""
    was = memberships().filter(player=player).values_list("role", flat=True).first()
    Invitation.objects.filter(player=player).delete()
    if was == role:
        return
    if was == Role.ORGANISER:
        require_other_organisers(player, current_space())
    memberships().update_or_create(space=current_space(), player=player, defaults={"role": role})
    rules.forget_roles(player)
    Player.objects.note_access_change([player])
    change = f"Changed from {was} to {role}." if was else f"Joined as {_with_article(role)}."
    log.record(log.PEOPLE, change, by=by, about=player)


def _with_article(role: str) -> str:
    return f"{'a' if role == Role.MEMBER else 'an'} {role}"


def remove_member(player: Player, *, by: Player) -> None:
    """Take a player out of the space, its classes and their team, and retire their own bots.

    In the first space, where every account is a member, they keep their team and bots.
    """
    space = current_space()
    with transaction.atomic():
        Player.objects.lock_account(player.pk)
        require_other_organisers(player, space)
        if not space.is_first:
            changing.take_out(player, by=by)
        was_member, _ = memberships().filter(player=player).delete()
        was_invited, _ = Invitation.objects.filter(player=player).delete()
        player.class_lists.remove(*ClassList.objects.filter(players=player))
        if custody.made_here(player):
            custody.end_shared_link(player)
        elif was_invited and not Bot.objects.filter(owner=player).exists():
            RosterEntry.objects.filter(player=player).delete()  # the list may have meant another
        if was_member or was_invited:
            Player.objects.note_access_change([player])
            log.record(log.PEOPLE, "Left." if by == player else "Removed.", by=by, about=player)
    rules.forget_roles(player)
    if not space.is_first:
        for bot in Bot.objects.filter(owner=player, retired=False).select_related("owner"):
            retire_bot(bot, player)  # not in the transaction, as it takes the ladders' locks


def require_other_organisers(player: Player, space: Space | None = None) -> None:
    """Refuse if a space, or this one, has no other organiser. Call it in the transaction.

    The first space needs none, as it is the staff's.
    """
    # Locked, or two organisers could each leave the space to the other.
    list(_organised_by(player, space).select_for_update(no_key=True).order_by("pk"))
    if reason := why_needed(player, space):
        raise ValidationError(reason)


def why_needed(player: Player, space: Space | None = None) -> str | None:
    """The sentence that says which spaces have no other organiser, if any has none."""
    others = Membership.objects.filter(role=Role.ORGANISER, player__is_active=True)
    alone = _organised_by(player, space).exclude(
        pk__in=others.exclude(player=player).values("space")
    )
    return LAST_ORGANISER.format(player, ", ".join(map(str, alone))) if alone else None


def _organised_by(player: Player, space: Space | None) -> QuerySet[Space]:
    own = Membership.objects.filter(player=player, role=Role.ORGANISER).values("space")
    spaces = Space.objects.filter(pk__in=own, erasing=False).exclude(pk=FIRST_SPACE_ID)
    return spaces.filter(pk=space.pk) if space else spaces
