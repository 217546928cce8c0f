"""Carrying out a plan: all of it, exactly as it was previewed, or none."""

import secrets
from collections.abc import Iterator

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction

from tournaments.players.importing.plan import Plan, make_plan
from tournaments.players.importing.roster import Person
from tournaments.players.models import ClassList, Player
from tournaments.players.password_links import issue_links
from tournaments.players.staff import lock_staff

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
    """The arena's players have changed, so the import would not do what staff agreed to."""


def enrol(class_name: str, people: list[Person], previewed: str) -> tuple[ClassList, Plan]:
    """Create the players and their class.

    `previewed` is the fingerprint of the plan that staff saw.
    """
    try:
        with transaction.atomic():
            lock_staff()  # or two imports at once would each make the same students
            plan = make_plan(class_name, people)
            if plan.wrong or plan.fingerprint != previewed:
                raise OutdatedPreview
            return _carry_out(plan), plan
    except IntegrityError as error:  # someone took a username in this very moment
        raise OutdatedPreview from error


def _carry_out(plan: Plan) -> ClassList:
    made_up = _free_usernames({step.person.username.lower() for step in plan.steps})
    newcomers = Player.objects.bulk_create(
        Player(
            username=step.person.username or next(made_up),
            real_name=step.person.real_name,
            student_id=step.person.student_id,
            password=make_password(None),
        )
        for step in plan.new
    )
    issue_links(newcomers)
    class_list, _ = ClassList.objects.get_or_create(name=plan.class_name)
    class_list.players.add(*newcomers, *(step.account for step in plan.steps if step.account))
    for step in plan.steps:
        if step.account and step.gains:
            Player.objects.filter(pk=step.account.pk).update(**step.gains)
    return class_list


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
