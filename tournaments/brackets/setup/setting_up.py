"""Creating, changing and deleting a tournament. Refusals are ValidationErrors."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import IntegrityError, transaction

from engine.formats import Format
from tournaments.brackets.entry.additions import Additions, find_class
from tournaments.brackets.entry.entries import before_the_start, find_bots, written_time
from tournaments.brackets.models import Entry, Seeding, Status, Tournament
from tournaments.brackets.running.starting import call_off_start
from tournaments.brackets.setup.bands import rows_of, store_bands
from tournaments.brackets.setup.forecast import checked_preview
from tournaments.brackets.setup.forms import MARKING, SETTINGS, SetupForm
from tournaments.brackets.setup.unused_options import reset_unused_options
from tournaments.matches.models import Match
from tournaments.members import log
from tournaments.players.models import Player

CHANGEABLE = [name for name in [*SETTINGS, "shown_round", "has_bands"] if name != "slug"]

TIMES = {"deadline": "the deadline", "starts_at": "the start"}


class AlreadyCreatedError(ValidationError):
    def __init__(self, slug: str) -> None:
        super().__init__(
            f"A tournament like this has just been created, with the address {slug}. "
            "To make another, give it an address of its own."
        )


@transaction.atomic
def create(
    form: SetupForm, organiser: Player, additions: Additions, remarks: Sequence[str] = ()
) -> Tournament:
    try:
        tournament = form.save()
    except IntegrityError:  # two requests at once
        raise AlreadyCreatedError(form.instance.slug) from None
    store_bands(tournament, form.cleaned_data["bands"] or [])
    tournament.log.create(actor=organiser, text="Set the tournament up.", effects=list(remarks))
    additions.enter(tournament, organiser)
    return tournament


def create_from_values(
    values: Mapping[str, Any], entrants: list[str], organiser: Player, classes: Sequence[str] = ()
) -> Tournament:
    """Create a tournament for the API.

    Unless the values say otherwise, only the listed entrants and classes take part.
    """
    implied: dict[str, str] = {"entry": Entry.INVITATION} if entrants or classes else {}
    if entrants and not classes:
        implied["seeding"] = Seeding.HAND
    if values.get("bands"):
        implied["format"] = Format.GAUNTLET
    form = SetupForm({**implied, **values})
    require_valid(form)
    remarks = reset_unused_options(form.instance, values)
    bots = find_bots(form.instance.game, entrants)
    if bots and not classes and "entry" not in values and not form.instance.has_bands:
        checked_preview(form.instance, len(bots))
    return create(
        form, organiser, Additions(entrants, [find_class(name) for name in classes]), remarks
    )


def calls_off_the_start(tournament: Tournament, form: SetupForm) -> bool:
    """Whether this change cancels a start that is waiting, as a new deadline or start time does."""
    new = form.instance
    has_new_times = (new.deadline, new.starts_at) != (tournament.deadline, tournament.starts_at)
    return tournament.status == Status.STARTING and has_new_times


def change(tournament: Tournament, form: SetupForm, organiser: Player) -> None:
    """Save a changed set-up. `form` has an instance of its own."""
    with before_the_start(tournament):
        calls_off = calls_off_the_start(tournament, form)
        changed = [n for n in CHANGEABLE if getattr(tournament, n) != getattr(form.instance, n)]
        for name in changed:
            setattr(tournament, name, getattr(form.instance, name))
        tournament.problem = ""
        effects = [f"{name} is now {getattr(tournament, name)}" for name in changed]
        old_bands = rows_of(tournament)
        store_bands(tournament, form.cleaned_data["bands"] or [])
        if rows_of(tournament) != old_bands or set(changed) & set(MARKING):
            log.record(log.MARKS, f"{tournament}: the terms of marking have changed.", by=organiser)
        tournament.log.create(actor=organiser, text="Changed the set-up.", effects=effects)
        for name in [name for name in TIMES if name in changed]:
            moment = getattr(tournament, name)
            when = written_time(tournament, moment) if moment else "not set"
            log.record(log.DEADLINES, f"{tournament}: {TIMES[name]} is now {when}.", by=organiser)
        if calls_off:
            tournament.save()  # as the next step reads it afresh
            call_off_start(tournament, organiser)


def delete(tournament: Tournament) -> None:
    with tournament.locked():
        if tournament.started_at:
            raise ValidationError("A tournament that has started is kept. You can cancel it.")
        Match.with_held.filter(check_batch__band_check__tournament=tournament).cancel()
        tournament.delete()


def require_valid(form: forms.BaseForm) -> None:
    """Raise the form's errors, each with the name of its field, as the API gives them."""
    problems = [
        str(message) if name == NON_FIELD_ERRORS else f"{name}: {message}"
        for name, messages in form.errors.items()
        for message in messages
    ]
    if problems:
        raise ValidationError(problems)
