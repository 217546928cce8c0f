"""Creating, changing and deleting a tournament. Refusals are ValidationErrors."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import IntegrityError, transaction

from tournaments.brackets.entries import before_the_start, enter_bots, find_bots
from tournaments.brackets.forecast import forecast
from tournaments.brackets.forms import SETTINGS, SetupForm
from tournaments.brackets.models import Entry, Seeding, Status, Tournament
from tournaments.brackets.unused_options import pass_over
from tournaments.players.models import Player


@transaction.atomic
def create(form: SetupForm, staff: Player, remarks: Sequence[str] = ()) -> Tournament:
    try:
        tournament = form.save()
    except IntegrityError:  # the form was sent twice at once
        raise ValidationError("A tournament with that address has just been created.") from None
    tournament.log.create(actor=staff, text="Set the tournament up.", effects=list(remarks))
    return tournament


def create_from_values(values: Mapping[str, Any], entrants: list[str], staff: Player) -> Tournament:
    """Listed entrants are the whole field, in order, unless the values say otherwise."""
    implied = {"seeding": Seeding.HAND, "entry": Entry.INVITATION} if entrants else {}
    form = SetupForm({**implied, **values})
    require_valid(form)
    remarks = pass_over(form.instance, values)
    bots = find_bots(form.instance.game, entrants)
    if bots and "entry" not in values:
        forecast(form.instance, len(bots))
    with transaction.atomic():
        tournament = create(form, staff, remarks)
        if bots:
            enter_bots(tournament, staff, bots)
    return tournament


def change(tournament: Tournament, form: SetupForm, staff: Player) -> None:
    """`form` has an instance of its own. A start that was waiting is called off."""
    with before_the_start(tournament):
        names = [*SETTINGS, "shown_round"]
        changed = [n for n in names if getattr(tournament, n) != getattr(form.instance, n)]
        for name in changed:
            setattr(tournament, name, getattr(form.instance, name))
        tournament.status, tournament.closed_at, tournament.problem = Status.OPEN, None, ""
        effects = [f"{name} is now {getattr(tournament, name)}" for name in changed]
        tournament.log.create(actor=staff, text="Changed the set-up.", effects=effects)


def delete(tournament: Tournament) -> None:
    with tournament.locked():
        if tournament.started_at:
            raise ValidationError("A tournament that has started is kept. You can cancel it.")
        tournament.delete()


def require_valid(form: forms.BaseForm) -> None:
    """For the API, whose errors name the field."""
    problems = [
        str(message) if name == NON_FIELD_ERRORS else f"{name}: {message}"
        for name, messages in form.errors.items()
        for message in messages
    ]
    if problems:
        raise ValidationError(problems)
