"""A space's people, as its organisers and assistants see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from tournaments.members import claims, custody, roles
from tournaments.members.importing.columns import words
from tournaments.members.models import ClassList, Invitation, RosterEntry
from tournaments.players import password_links
from tournaments.players.models import PasswordLink, Player, Visitor
from tournaments.spaces import rules
from tournaments.spaces.models import Role


@dataclass(frozen=True)
class Person:
    entry: RosterEntry
    role: str
    has_joined: bool
    may_be_reset: bool  # by the visitor
    password_link: PasswordLink | None
    personal_link: Invitation | None  # with which they join

    @property
    def player(self) -> Player:
        return self.entry.player

    @property
    def link(self) -> PasswordLink | Invitation | None:
        """The link to hand them, if the visitor may see one."""
        return self.personal_link or self.password_link

    @property
    def needs_no_slip(self) -> bool:
        return claims.is_listed_for_sign_on(self.entry)

    @property
    def needs_link(self) -> bool:
        """Whether they cannot get in, and the visitor could give them a link."""
        if self.link or not self.player.is_active:
            return False
        if not self.has_joined:
            return True
        return self.may_be_reset and not (
            password_links.has_way_in(self.player) or self.needs_no_slip
        )


def known_players() -> QuerySet[Player]:
    """Those who have a role here, wait for one, or are in a class."""
    return Player.objects.people().filter(
        Q(pk__in=roles.memberships().values("player"))
        | Q(pk__in=Invitation.objects.exclude(player=None).values("player"))
        | Q(pk__in=ClassList.objects.exclude(players=None).values("players"))
    )


def find_person(username: str, visitor: Visitor) -> Person:
    [person] = describe([get_object_or_404(known_players(), username__iexact=username)], visitor)
    return person


def everyone(visitor: Visitor) -> list[Person]:
    """Organisers first, then assistants, then members."""
    people = describe(with_ways_in(known_players()), visitor)
    return sorted(people, key=lambda person: Role.values.index(person.role))


def in_class(class_list: ClassList, visitor: Visitor) -> list[Person]:
    return describe(with_ways_in(class_list.players.all()), visitor)


def with_ways_in(players: QuerySet[Player]) -> QuerySet[Player]:
    return players.select_related("password_link").prefetch_related("socialaccount_set")


def describe(players: Iterable[Player], visitor: Visitor) -> list[Person]:
    """The players in the order of their names, with a fixed number of queries."""
    players = list(players)
    held = dict(roles.memberships().values_list("player", "role"))
    offers = {offer.player_id: offer for offer in Invitation.objects.exclude(player=None)}
    resettable = custody.resettable(players, visitor)
    manages, sees_all = rules.MANAGE_MEMBERS.allows(visitor), rules.RUN_SERVER.allows(visitor)
    people = []
    for pk, entry in RosterEntry.of_each(players).items():
        offer = offers.get(pk)
        link = password_links.working_link(entry.player) if pk in resettable else None
        people.append(
            Person(
                entry,
                role=offer.role if offer else held.get(pk, Role.MEMBER),
                has_joined=offer is None,
                may_be_reset=pk in resettable,
                password_link=link if link and (link.shared or sees_all) else None,
                personal_link=offer if manages and offer and offer.works else None,
            )
        )
    return sorted(
        people, key=lambda one: (words(one.entry.real_name or one.entry.username), one.player.pk)
    )


def with_listed_names(players: QuerySet[Player]) -> QuerySet[Any]:
    """Add `real_name` and `student_id` from the first space that listed each. For staff alone."""
    entries = RosterEntry._base_manager.filter(player=OuterRef("pk")).order_by("pk")
    return players.annotate(
        real_name=Subquery(entries.values("real_name")[:1]),
        student_id=Subquery(entries.values("student_id")[:1]),
    )
