"""Which accounts a space's organisers may hand out password links for, and what follows from it.

An organiser can use such a link themselves, and nothing tells that from the pupil using it. So:

- A space has custody only of accounts that it made, and that have nothing in any other space.
- A link that organisers could see is `shared`. It ends when its account gets a role elsewhere.
- Once such a link is used, the account's `access_is_shared`. It then gets a role in another space
  only through that space's link, with a new password, which shuts out whoever knew the old one.
"""

from collections.abc import Iterable, Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet

from tournaments.members import log
from tournaments.members.models import Invitation, RosterEntry
from tournaments.players import identities, password_links
from tournaments.players.models import PasswordLink, Player, Visitor
from tournaments.spaces import rules
from tournaments.spaces.current import current_space_id, everywhere
from tournaments.spaces.models import Membership, Role
from tournaments.spaces.models.space import FIRST_SPACE_ID
from tournaments.submissions.models import Bot
from tournaments.teams.models import TeamMember

ONLY_STAFF = (
    "Only the server's staff can make a password link for this account. Organisers can for "
    "accounts that their own class list made, and that are used nowhere else."
)


def in_custody(players: Iterable[Player]) -> set[int]:
    """The ids of those for whom the current space's organisers may hand out password links."""
    here = current_space_id()
    made = RosterEntry.objects.filter(player__in=[one.pk for one in players], made_account=True)
    ids = set(
        made.filter(player__is_staff=False, player__memberships__space=here).values_list(
            "player", flat=True
        )
    )
    with everywhere():
        elsewhere = [
            Membership.objects.filter(player__in=ids).exclude(space=here).values_list("player"),
            _roles_offered(ids).exclude(space=here).values_list("player"),
            Bot.objects.filter(owner__in=ids).exclude(space=here).values_list("owner"),
            _sharing_bots_with_no_role(ids).exclude(space=here).values_list("player"),
        ]
        return ids - {player_id for rows in elsewhere for [player_id] in rows}


def _roles_offered(player_ids: set[int]) -> QuerySet[Invitation]:
    # Not a place on a class list: a pupil in two new courses needs the first one's link to take it.
    return Invitation.objects.filter(player__in=player_ids, from_list=False)


def _sharing_bots_with_no_role(player_ids: set[int]) -> QuerySet[TeamMember]:
    # Only in the first space does a team open its sources to someone with no Membership row.
    places = TeamMember.objects.filter(player__in=player_ids, space=FIRST_SPACE_ID)
    return places.exclude(team__owner__bots=None)


def resettable(players: Sequence[Player], visitor: Visitor) -> set[int]:
    """The ids of those for whom this visitor may make and see password links."""
    if rules.RUN_SERVER.allows(visitor):
        return {player.pk for player in players}
    return in_custody(players) if rules.MANAGE_MEMBERS.allows(visitor) else set()


@transaction.atomic
def issue_links(players: Sequence[Player], by: Player) -> None:
    """Give each player a new password link, or refuse them all."""
    lock_accounts(players)  # as giving a role does
    if len(resettable(players, by)) < len(players):
        raise PermissionDenied(ONLY_STAFF)
    hand_out_links(players)
    for player in players:
        if player.last_login:
            log.record(log.PEOPLE, "Made a password link.", by=by, about=player)


def hand_out_links(players: Sequence[Player]) -> None:
    """Issue links. Those in the space's custody are shared, unless staff alone run the space."""
    has_organisers = Membership.objects.filter(
        space=current_space_id(), role=Role.ORGANISER, player__is_staff=False
    ).exists()
    password_links.issue_links(players, shared=in_custody(players) if has_organisers else ())


def lock_accounts(players: Iterable[Player]) -> None:
    rows = Player.objects.filter(pk__in=[player.pk for player in players])
    list(rows.order_by("pk").select_for_update(no_key=True).values_list("pk"))


def made_here(player: Player) -> bool:
    return RosterEntry.objects.filter(player=player, made_account=True).exists()


def is_shared_elsewhere(player: Player) -> bool:
    """Whether another space's organisers may be able to sign in as this player."""
    return player.access_is_shared and not made_here(player)


def held_elsewhere(players: QuerySet[Player]) -> set[Player]:
    """Those whose accounts another space's organisers can get into, or have yet to hand over."""
    made = RosterEntry._base_manager.filter(made_account=True).exclude(space=current_space_id())
    unclaimed = Q(last_login=None, pk__in=made.values("player"))
    at_risk = unclaimed | Q(access_is_shared=True) | Q(password_link__shared=True)
    made_here = RosterEntry.objects.filter(made_account=True).values("player")
    return set(players.filter(at_risk).exclude(pk__in=made_here))


def end_shared_link(player: Player) -> None:
    if PasswordLink.objects.filter(player=player, shared=True).delete()[0]:
        Player.objects.note_access_change([player])


@transaction.atomic
def end_shared_access(player: Player) -> bool:
    """End every way into the account that an organiser could have. True if that was its own way."""
    stored = Player.objects.lock_account(player.pk)
    end_shared_link(player)
    if stored.access_is_shared:
        player.set_unusable_password()  # which ends its sessions and tokens
        player.email, player.access_is_shared = "", False
        player.save(update_fields=["password", "email", "access_is_shared"])
        identities.disconnect(player)
    return stored.access_is_shared
