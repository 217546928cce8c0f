"""Making a space, anew or as a copy. Refusals are ValidationErrors."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, models, transaction

from tournaments.brackets.models import Band, Status, Tournament
from tournaments.brackets.setup.bands import store_bands
from tournaments.brackets.setup.forms import SETTINGS
from tournaments.games.known import known_game
from tournaments.ladders.models import Ladder
from tournaments.members.roles import give_role
from tournaments.notices.models import SpaceRules
from tournaments.operations.games import furnish
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.spaces.current import current_space, within
from tournaments.spaces.models import Role, Space
from tournaments.submissions import references
from tournaments.submissions.models import Bot
from tournaments.teams.models import TeamRules

MOST_OPEN_SPACES = 20  # that an organiser gets by copying, as each has a share of the workers
SHARED_PASSWORD = (
    "Another organiser may know the password of {}. Staff must give them a password link first."
)


@transaction.atomic
def make(space: Space, organiser: Player | None = None) -> Space:
    """Store a new space, with a ladder and the house bots of each of its games."""
    _store(space, organiser)
    with within(space):
        furnish()
    return space


@transaction.atomic
def copy(slug: str, name: str, organiser: Player) -> Space:
    """Copy the current space's settings, rules, reference bots, ladders and tournaments.

    It leaves out people and dates.
    """
    source = current_space()
    ladders = [ladder for ladder in Ladder.objects.current() if known_game(ladder.game).is_open]
    # Those with bands come last, as a mark may count the place in another.
    to_copy = Tournament.objects.exclude(status=Status.CANCELLED).order_by("has_bands", "pk")
    tournaments = list(to_copy.select_related("place_in").prefetch_related("bands__rival"))
    reference_versions = references.versions_to_copy()
    own_rules, team_rules = SpaceRules.objects.first(), TeamRules.objects.first()
    space = Space(**_chosen(source) | {"slug": slug, "name": name}, copied_from=source)
    _store(space, organiser)
    _require_room(organiser)  # whose row is locked by now
    with within(space):
        if own_rules:
            SpaceRules.objects.create(text=own_rules.text)
        for version in reference_versions:
            references.copy_into_this_space(version)
        if team_rules:
            TeamRules.objects.create(**_chosen(team_rules))
        for ladder in ladders:
            Ladder.objects.create(**_chosen(ladder), game_edition=ladder.game_edition)
        furnish()
        for tournament in tournaments:
            _copy_tournament(tournament)
    return space


def _store(space: Space, organiser: Player | None) -> None:
    space.full_clean()
    try:
        with transaction.atomic():
            space.save()
    except IntegrityError:
        space.validate_unique()  # another request has taken its slug since the check above
        raise
    if organiser:
        with within(space):
            if give_role(organiser, Role.ORGANISER, by=None):  # it would have to wait for them
                raise ValidationError(SHARED_PASSWORD.format(organiser))


def _require_room(organiser: Player) -> None:
    own = organiser.memberships.filter(role=Role.ORGANISER, space__archived_at=None)
    if own.count() > MOST_OPEN_SPACES and not rules.RUN_SERVER.allows(organiser):
        raise ValidationError(
            f"You organise {MOST_OPEN_SPACES} open spaces or more. Archive one, or ask the staff."
        )


def _copy_tournament(old: Tournament) -> None:
    known = known_game(old.game)
    if not known.why_closed(table_size=old.table_size):
        held = None if old.shown_round is None else 0
        values = {name: value for name, value in _chosen(old).items() if name in SETTINGS}
        values["place_in"] = (
            old.place_in and Tournament.objects.filter(slug=old.place_in.slug).first()
        )
        if not values["place_in"]:
            values["place_mark"] = None
        new = Tournament.objects.create(
            **values, game_edition=known.edition, shown_round=held, has_bands=old.has_bands
        )
        store_bands(new, [_copy_band(band) for band in old.bands.all()])


def _copy_band(old: Band) -> Band:
    """A rival that was not copied has no version, so the start asks for one."""
    same = {"owner_id": old.rival.owner_id, "game": old.rival.game, "name": old.rival.name}
    rival, _ = Bot.objects.get_or_create({"is_reference": old.rival.is_reference}, **same)
    return Band(position=old.position, name=old.name, mark=old.mark, score=old.score, rival=rival)


def _chosen(row: models.Model) -> dict[str, object]:
    """The values that a person chose for a row, except for dates."""
    return {
        field.name: getattr(row, field.name)
        for field in row._meta.fields
        if field.editable and not (field.primary_key or isinstance(field, models.DateField))
    }
