"""Carrying out a plan: all of it, exactly as it was previewed, or none."""

import secrets
from collections.abc import Iterator

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction

from tournaments.members import custody, log, roles
from tournaments.members.importing.plan import Plan, make_plan
from tournaments.members.importing.roster import Person
from tournaments.members.models import ClassList, Invitation, RosterEntry
from tournaments.members.teams.groups import put_in_groups
from tournaments.players.models import Player
from tournaments.players.staff import lock_staff
from tournaments.spaces.current import current_space
from tournaments.spaces.models import Membership

ADJECTIVES = (  # noqa: SIM905
    "agile alpine arctic bold brave breezy bright calm clever cosmic daring eager fancy gentle "
    "golden jolly keen lively lucky lunar mellow merry mighty nimble plucky polar quick quiet "
    "snowy solar speedy spry steady swift tidy vivid witty zesty"
).split()
ANIMALS = (  # noqa: SIM905
    "alpaca badger bison condor cricket dolphin egret falcon ferret gazelle gecko heron ibex "
    "iguana jaguar kestrel koala llama lynx magpie marmot meerkat narwhal ocelot orca osprey otter "
    "owl panda pelican penguin puffin quokka salmon tapir toucan turtle wombat"
).split()


class OutdatedPreview(Exception):
    """The arena's players have changed, so the import would not do what was agreed to."""


def enrol(
    class_name: str, people: list[Person], previewed: str, by: Player | None
) -> tuple[ClassList, Plan]:
    """Create the players, their class and their teams.

    `previewed` is the fingerprint of the plan that the organiser saw.
    """
    try:
        with transaction.atomic():
            lock_staff()  # or two imports at once would each make the same students
            plan = make_plan(class_name, people)
            if plan.wrong or plan.fingerprint != previewed:
                raise OutdatedPreview
            return _carry_out(plan, by), plan
    except IntegrityError as error:  # someone took a username in this very moment
        raise OutdatedPreview from error


def _carry_out(plan: Plan, by: Player | None) -> ClassList:
    new, existing = plan.new, [step.account for step in plan.steps if step.account]
    custody.lock_accounts(existing)
    made_up = _free_usernames({step.person.username.lower() for step in plan.steps})
    newcomers = Player.objects.bulk_create(
        Player(username=step.person.username or next(made_up), password=make_password(None))
        for step in new
    )
    for step, player in zip(new, newcomers, strict=True):
        step.made = player
    _store_entries(plan)
    _admit(newcomers, existing)
    custody.hand_out_links(newcomers)
    class_list, _ = ClassList.objects.get_or_create(name=plan.class_name)
    class_list.players.add(*newcomers, *existing)
    listed = {step.account or step.made: step.person.team for step in plan.steps}
    groups = {player: group for player, group in listed.items() if player and group}
    put_in_groups(groups, ClassList.objects.filter(pk=class_list.pk), by=by)
    text = f"Imported the class {class_list}: {len(new):,} new, {len(existing):,} existing."
    log.record(log.PEOPLE, text, by=by)
    return class_list


def _store_entries(plan: Plan) -> None:
    entries = []
    for step in plan.steps:
        if step.entry is None:
            entries.append(RosterEntry(player=step.made, made_account=True, **step.details))
        elif step.entry.pk is None:
            entries.append(RosterEntry(player=step.entry.player, **step.details))
        elif step.gains:
            RosterEntry.objects.filter(pk=step.entry.pk).update(**step.gains)
    RosterEntry.objects.bulk_create(entries)


def _admit(newcomers: list[Player], existing: list[Player]) -> None:
    """Make them members. One whose account another space may hold gets a personal link instead."""
    space = current_space()
    outside = Player.objects.filter(pk__in=[player.pk for player in existing]).exclude(
        pk__in=roles.memberships().values("player")
    )
    waiting = custody.held_elsewhere(outside)
    if not space.is_first:  # there, they are members as every account is
        invited = set(Invitation.objects.working().values_list("player", flat=True))
        roles.invite_personally([one for one in waiting if one.pk not in invited], from_list=True)
    Membership.objects.bulk_create(
        Membership(space=space, player=player)
        for player in [*newcomers, *outside]
        if player not in waiting
    )


def _free_usernames(reserved: set[str]) -> Iterator[str]:
    """Unused usernames.

    They are random, so they tell nothing of a name, an id or a place in the list.
    """
    taken = reserved | {name.lower() for name in Player.objects.values_list("username", flat=True)}
    while True:
        number = 100 + secrets.randbelow(900)
        username = f"{secrets.choice(ADJECTIVES)}-{secrets.choice(ANIMALS)}-{number}"
        if username not in taken:
            taken.add(username)
            yield username
