"""Which rows are new players, which have an account already, and which cannot be told.

Names and ids are compared only with the current space's own, so a list learns nothing of another's.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from django.db.models.functions import Lower

from tournaments.members import claims, roles
from tournaments.members.importing.columns import words
from tournaments.members.importing.roster import Person
from tournaments.members.models import ClassList, RosterEntry
from tournaments.members.student_ids import comparable_id
from tournaments.players.models import Player

Item = TypeVar("Item")

DETAILS = {"real_name": "name", "student_id": "id", "email": "mail address", "team": "group"}


@dataclass
class Step:
    person: Person
    errors: list[str] = field(default_factory=list)
    entry: RosterEntry | None = None  # of the account that it has already
    made: Player | None = None  # by the import
    in_class: bool = False
    in_space: bool = False
    doubt: str = ""  # why the teacher should look twice
    left_out: bool = False

    @property
    def row(self) -> int:
        return self.person.row

    @property
    def account(self) -> Player | None:
        return self.entry.player if self.entry else None

    @property
    def username(self) -> str:
        player = self.account or self.made
        return player.username if player else self.person.username

    @property
    def details(self) -> dict[str, str]:
        """What the row says, by the fields of a RosterEntry."""
        return {name: getattr(self.person, name) for name in DETAILS}

    @property
    def gains(self) -> dict[str, str]:
        """What the row knows and its entry has blank. Only a group is ever overwritten."""
        if self.entry is None:
            return {}
        stored = {name: getattr(self.entry, name) for name in DETAILS}
        return {
            name: value
            for name, value in self.details.items()
            if value and value != stored[name] and (name == "team" or not stored[name])
        }

    @property
    def gained(self) -> list[str]:
        return [DETAILS[name] for name in self.gains]


@dataclass(frozen=True)
class Plan:
    class_name: str
    steps: list[Step]

    @property
    def wrong(self) -> list[Step]:
        return [step for step in self.steps if step.errors]

    @property
    def new(self) -> list[Step]:
        return [step for step in self.steps if not step.errors and not step.account]

    @property
    def existing(self) -> list[Step]:
        return [step for step in self.steps if not step.errors and step.account]

    @property
    def doubtful(self) -> list[Step]:
        return [step for step in self.steps if step.doubt]

    @property
    def fingerprint(self) -> str:
        outcome = [(s.account and s.account.pk, s.gains, s.errors) for s in self.steps]
        return hashlib.sha256(repr(outcome).encode()).hexdigest()


def _name_key(someone: Person | RosterEntry) -> str:
    """A key for comparing names, which is the same for "Last, First" and "First Last"."""
    return " ".join(sorted(words(someone.real_name))) or someone.real_name


def _id_key(someone: Person | RosterEntry) -> str:
    return comparable_id(someone.student_id)


def _username_key(someone: Person | RosterEntry) -> str:
    return someone.username.lower()


def _index(items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    index = defaultdict(list)
    for item in items:
        if value := key(item):
            index[value].append(item)
    return index


def make_plan(class_name: str, people: list[Person]) -> Plan:
    steps = [Step(person, list(person.errors)) for person in people]
    _refuse_repeats(steps)
    entries = _entries(people)
    in_class = ClassList.objects.filter(name=class_name).exclude(players=None)
    members = set(in_class.values_list("players", flat=True))
    in_space = set(roles.memberships().values_list("player", flat=True))
    by_username, by_id = _index(entries, _username_key), _index(entries, _id_key)
    signed_on = claims.signed_on(people)
    listed = {entry.player: entry for entry in entries if entry.pk}
    for step in steps:
        if signed_on.get(step.row) in listed:
            step.entry = listed[signed_on[step.row]]
        elif not step.errors:
            named = by_username[_username_key(step.person)]
            _match_by_key(step, named[0] if named else None, by_id[_id_key(step.person)])
    claimed = {step.account for step in steps}
    _match_by_name(steps, [entry for entry in entries if entry.player not in claimed], members)
    for step in steps:  # last, as the account that this space knows them by has their marks
        if not (step.errors or step.entry) and step.row in signed_on:
            step.entry = RosterEntry(player=signed_on[step.row])
    _doubt_odd_names(steps)

    first_rows: dict[Player, int] = {}
    for step in steps:
        step.doubt = f"{step.person.unread}{step.doubt}".strip()
        if step.account:
            step.in_class, step.in_space = step.account.pk in members, step.account.pk in in_space
            first = first_rows.setdefault(step.account, step.row)
            if first != step.row:
                step.errors.append(f"Row {first} is the same player, {step.account}.")
    return Plan(class_name, steps)


def _entries(people: list[Person]) -> list[RosterEntry]:
    """The space's entries, and a blank one for each other account that a row names."""
    listed = list(RosterEntry.objects.select_related("player").order_by("player"))
    wanted = {person.username.lower() for person in people if not person.errors}
    named = Player.objects.alias(name=Lower("username")).filter(name__in=wanted)
    others = named.exclude(pk__in=RosterEntry.objects.values("player")).order_by("pk")
    return listed + [RosterEntry(player=player) for player in others]


def _refuse_repeats(steps: list[Step]) -> None:
    def bare_name(person: Person) -> str:
        return "" if person.student_id or person.username else _name_key(person)

    keys: dict[str, Callable[[Person], str]] = {
        "the same student id.": _id_key,
        "the same username.": _username_key,
        "the same name. If they are two people, give each a student id or a username.": bare_name,
    }
    for problem, key in keys.items():
        first_rows: dict[str, int] = {}
        for step in steps:
            if value := key(step.person):
                first = first_rows.setdefault(value, step.row)
                if first != step.row:
                    step.errors.append(f"Row {first} has {problem}")


def _differ(person: Person, entry: RosterEntry, key: Callable[[Person | RosterEntry], str]) -> bool:
    return bool(key(person) and key(entry) and key(person) != key(entry))


def _match_by_key(step: Step, named: RosterEntry | None, holders: list[RosterEntry]) -> None:
    person = step.person
    if named and named in holders:
        step.entry = named
    elif holders:
        holder = holders[0]
        if person.username or len(holders) > 1 or _differ(person, holder, _name_key):
            step.errors.append(
                f"This student id belongs to {holder.real_name or 'the player'} ({holder.player}). "
                f"If that is who you mean, give this row the username {holder.player}. If not, "
                "correct the id. If the column only numbers the rows, choose “No column” for it."
            )
        else:
            step.entry = holder
    elif named:
        if _differ(person, named, _id_key) or _differ(person, named, _name_key):
            whose = ", ".join(filter(None, [named.real_name, named.student_id]))
            step.errors.append(
                f"This username belongs to {whose}. Choose another, or leave it empty."
            )
        else:
            step.entry = named
            if (person.real_name or person.student_id) and not (
                named.real_name or named.student_id
            ):
                step.doubt = "Only the username matches. Check that this account is theirs."


def _match_by_name(steps: list[Step], unclaimed: list[RosterEntry], members: set[int]) -> None:
    by_name = _index(unclaimed, _name_key)
    waiting = [step for step in steps if not step.errors and not step.account]
    rows_with_name = Counter(_name_key(step.person) for step in waiting)
    for step in waiting:
        person, name = step.person, _name_key(step.person)
        namesakes = [entry for entry in by_name[name] if not _differ(person, entry, _id_key)]
        namesakes = [entry for entry in namesakes if entry.player_id in members] or namesakes
        if not namesakes:
            continue
        namesake = namesakes[0]
        if person.username:
            step.doubt = (
                f"{namesake.player} has the same name. Use that username if it is one person."
            )
        elif person.has_half_name:
            step.doubt = (
                f"{namesake.player} has this name too, but a part of a name does not tell who "
                "is meant. If it is one person, leave this row out, or give it that username."
            )
        elif len(namesakes) > 1 or rows_with_name[name] > 1:
            step.errors.append(
                f"Several people have this name, such as {namesake.player}. Give this row a "
                "username: their own if they have an account, or else a new one."
            )
        else:
            step.entry = namesake
            if namesake.player_id not in members:
                step.doubt = "Only the name matches. If it is someone else, give a new username."


def _doubt_odd_names(steps: list[Step]) -> None:
    """Flag a one-word name in a list of whole names. It is often a label, such as "Points"."""
    halves = [step for step in steps if step.person.has_half_name]
    if len(halves) <= len(steps) / 2:
        for step in halves:
            if not (step.account or step.doubt or step.person.student_id or step.person.username):
                step.doubt = "It has only a part of a name. If it is not a person, leave it out."
