"""Finding a person on class lists by the claim that single sign-on vouches for.

An organiser can type any address beside any username. So a list opens only an account that this
list made and nobody has used. To someone who has an account, it only gives a place in its space.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from tournaments.members import custody, joining, roles
from tournaments.members.importing.roster import Person
from tournaments.members.models import Invitation, RosterEntry
from tournaments.members.student_ids import comparable_id
from tournaments.players import identities
from tournaments.players.identities import Identity
from tournaments.players.models import Player
from tournaments.spaces.current import everywhere, within

CLAIM_HOLDS = timedelta(days=180)  # since a sign-in; a school may give an address to someone new
LOOKUPS = {"email": "email", "student_id": "student_id", "username": "player__username"}


@transaction.atomic
def account_for(identity: Identity) -> Player | None:
    """The identity's account, with all the places that class lists have kept for it.

    At a first sign-on, that is the oldest account that a list made for them.
    """
    entries = _entries_listing(identity.listed_as)
    unused = [entry for entry in entries if entry.made_account and not entry.player.last_login]
    player = identities.account_of(identity)
    # Before anything is decided, so that two tabs take turns.
    custody.lock_accounts([*filter(None, [player]), *(entry.player for entry in unused)])
    player = player or identities.account_of(identity)
    if player and not player.is_active:
        return player
    for entry in unused:
        with within(entry.space):
            if entry.player == player or not joining.is_unused(entry.player):
                continue
            if player:
                with suppress(ValidationError):  # they are on that space's list already
                    joining.merge_unused(entry.player, into=player)
            else:
                connect(player := entry.player, identity)
    if player:
        _take_offered_places(player, entries)
    return player


@transaction.atomic
def connect(player: Player, identity: Identity) -> None:
    """Let the identity open the account, and shut out any organiser who could."""
    custody.end_shared_access(player)
    identities.connect(player, identity)
    RosterEntry._base_manager.filter(player=player).update(made_account=False)


def signed_on(people: Iterable[Person]) -> dict[int, Player]:
    """The accounts of those in a new list who have signed on before, by their row."""
    if not settings.SIGN_ON:
        return {}
    recent = SocialAccount.objects.filter(user__last_login__gt=timezone.now() - CLAIM_HOLDS)
    holders = defaultdict(list)
    for player_id, details in recent.values_list("user", "extra_data"):
        holders[_key(details["listed_as"])].append(player_id)
    keys = {person.row: _key_of(person) for person in people}
    rows_with = Counter(keys.values())
    ids = {
        row: holders[key][0]
        for row, key in keys.items()
        if key and len(holders[key]) == rows_with[key] == 1
    }
    players = Player.objects.in_bulk(ids.values())
    return {row: players[player_id] for row, player_id in ids.items()}


def is_listed_for_sign_on(entry: RosterEntry) -> bool:
    """Whether its person needs no slip, as their first sign-on opens the account."""
    is_waiting = entry.made_account and not entry.player.last_login
    return bool(settings.SIGN_ON and is_waiting and _key_of(entry))


@everywhere()
def _entries_listing(claim: str) -> list[RosterEntry]:
    """One entry of each space. Two with one value, such as a parent's address, name nobody."""
    if not (key := _key(claim)):
        return []
    column = settings.SIGN_ON.column
    # An id may be stored with zeros before it, or with its digits in groups of three.
    part = key[-3:] if column == "student_id" and key.isdecimal() else key
    alike = RosterEntry.objects.filter(
        space__erasing=False, space__archived_at=None, **{f"{LOOKUPS[column]}__icontains": part}
    )
    rows = alike.select_related("player", "space").order_by("player", "pk")
    entries = [entry for entry in rows if _key_of(entry) == key]
    in_space = Counter(entry.space_id for entry in entries)
    return [entry for entry in entries if in_space[entry.space_id] == 1]


def _take_offered_places(player: Player, entries: list[RosterEntry]) -> None:
    """Join the spaces that waited with a personal link, if their list has the same claim."""
    for entry in entries:
        with within(entry.space):
            offer = Invitation.objects.working().filter(player=player).first()
            if offer and RosterEntry.objects.filter(pk=entry.pk, player=player).exists():
                roles.set_role(player, offer.role, by=player)


def _key_of(row: Person | RosterEntry) -> str:
    return _key(getattr(row, settings.SIGN_ON.column))


def _key(text: str) -> str:
    if not text.isascii():  # some other letters have a to z as their small forms
        return text
    return comparable_id(text) if settings.SIGN_ON.column == "student_id" else text.lower()
