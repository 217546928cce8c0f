"""Who may do what in the current space. Nothing else decides by a role, or by `is_staff`.

A rule is asked in one of four ways: `@SET_UP.page` on a view, `auth=SET_UP.api` on a route,
`SET_UP.allows(visitor)` or `.require(visitor)` in code, and `may.set_up` in a template.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property, partial
from typing import TypeVar

from django.contrib.auth.decorators import user_passes_test
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase

from tournaments.players.authentication import BearerToken
from tournaments.players.models import Player, Visitor
from tournaments.spaces.current import NoSpaceError, current_space_id
from tournaments.spaces.models import Membership, Role, Space
from tournaments.spaces.models.space import FIRST_SPACE_ID

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class Level(IntEnum):
    """Each may do all that those before it may."""

    OUTSIDER = auto()
    MEMBER = auto()
    ASSISTANT = auto()
    ORGANISER = auto()
    STAFF = auto()


REFUSALS = {
    Level.MEMBER: "This is for members only. Ask the organiser for an invitation link.",
    Level.ASSISTANT: "This is for organisers and assistants only.",
    Level.ORGANISER: "This is for organisers only.",
    Level.STAFF: "This is for staff only.",
}


@dataclass(frozen=True)
class Rule:
    least: Level

    def allows(self, visitor: Visitor, space: Space | None = None) -> bool:
        """Whether the visitor may, in the current space unless another is given."""
        if not isinstance(visitor, Player) or not visitor.is_active:
            return False
        if visitor.is_staff or self.least is Level.STAFF:
            return visitor.is_staff
        space_id = space.pk if space else current_space_id()
        if space_id == FIRST_SPACE_ID and self.least is Level.MEMBER:
            return True
        return _level(visitor, space_id) >= self.least

    def require(self, visitor: Visitor) -> None:
        if not self.allows(visitor):
            raise PermissionDenied(REFUSALS[self.least])

    def page(self, view: View) -> View:
        """Guard a view. The public is sent to sign in, and a player who may not is refused."""
        return user_passes_test(self._admits)(view)

    @cached_property
    def api(self) -> "RuleToken":
        return RuleToken(self)

    def _admits(self, visitor: object) -> bool:
        if is_player := isinstance(visitor, Player):
            self.require(visitor)
        return is_player


class RuleToken(BearerToken):
    def __init__(self, rule: Rule) -> None:
        super().__init__()
        self.rule = rule

    def authenticate(self, request: HttpRequest, token: str) -> Player | None:
        if player := super().authenticate(request, token):
            self.rule.require(player)
        return player


TAKE_PART = Rule(Level.MEMBER)  # see a private space; upload, enter, challenge and play
SEE_SOURCE = Rule(Level.ASSISTANT)  # of every bot, with its logs
SEE_MARKS = Rule(Level.ASSISTANT)  # with real names, members, held results and the logs of changes
GIVE_TIME = Rule(Level.ASSISTANT)
SET_UP = Rule(Level.ORGANISER)  # the space, its ladders and tournaments, and run them
CORRECT = Rule(Level.ORGANISER)  # void, replay and disqualify; withdraw or resume anyone's bot
MANAGE_MEMBERS = Rule(Level.ORGANISER)  # roles, class lists, invitations and password links
RUN_SERVER = Rule(Level.STAFF)  # accounts, games, workers, the admin, and making spaces

RULES = {name.lower(): rule for name, rule in dict(globals()).items() if isinstance(rule, Rule)}


def for_templates(request: HttpRequest) -> dict[str, object]:
    """Template context with `may`, which has each rule's answer under its name in small letters."""
    visitor = getattr(request, "user", AnonymousUser())  # none yet, if it was refused early

    def may(rule: Rule) -> bool:
        try:
            return rule.allows(visitor)
        except NoSpaceError:  # an error page, drawn outside any space
            return False

    return {"may": {name: partial(may, rule) for name, rule in RULES.items()}}


def members() -> QuerySet[Player]:
    """The people of the current space. Look up a typed name here, so no other account is found."""
    people, space_id = Player.objects.people(), current_space_id()
    return people if space_id == FIRST_SPACE_ID else people.filter(memberships__space=space_id)


def organisers() -> QuerySet[Player]:
    """The current space's organisers. The first space is also the staff's."""
    people, space_id = Player.objects.people(), current_space_id()
    own = Membership.objects.filter(space=space_id, role=Role.ORGANISER).values("player")
    chosen = people.filter(pk__in=own)
    return chosen | people.filter(is_staff=True) if space_id == FIRST_SPACE_ID else chosen


def forget_roles(player: Player) -> None:
    """Have the rules read the player's roles again, after a change to them."""
    vars(player).pop("_roles", None)


def _level(player: Player, space_id: int) -> Level:
    # Kept on the instance, which lives for one request, so a page asks the database once.
    if "_roles" not in vars(player):
        rows = Membership.objects.filter(player=player).values_list("space", "role")
        vars(player)["_roles"] = dict(rows)
    return Level[vars(player)["_roles"].get(space_id, "outsider").upper()]
