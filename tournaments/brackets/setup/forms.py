"""The set-up form, which the API uses too, so that both have the same defaults and refusals."""

from collections.abc import Mapping
from datetime import datetime
from itertools import count
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils import timezone
from django.utils.text import slugify

from arena_game import GAMES
from arena_game.contract import TABLE_SIZES
from engine.formats import Format, Ranking, SetupError
from engine.luck.meter import LuckMeter
from engine.programs import house_bots
from tournaments.brackets.entry.entries import require_future
from tournaments.brackets.models import Status, Tournament
from tournaments.brackets.running.results import ladders_like
from tournaments.brackets.setup.bands import BandsWidget, read_bands, rows_of
from tournaments.games.forms import GameField
from tournaments.games.known import known_game
from tournaments.ladders.models import Ladder
from tournaments.matches.terms import default_terms
from tournaments.matches.terms_form import offer_games
from tournaments.web.moments import MomentField, time_zones

TAKEN_BY_A_PAGE = "new"
SETTINGS = ["name", "slug", "description", "game", "format", "table_size", "rounds", "repeats"]
SETTINGS += ["ranking", "qualifiers", "groups", "knockout", "advance", "third_place", "house_bots"]
SETTINGS += ["deals", "move_ms", "reserve_ms", "memory_mb", "seeding", "entry", "rated"]
SETTINGS += ["entries_per_player", "time_zone", "deadline", "starts_at"]
MARKING = ["late_days", "late_penalty", "place_in", "place_mark"]
SETTINGS += MARKING


def house_bot_names() -> list[tuple[str, str]]:
    return sorted({(name, name) for game in GAMES for name in house_bots(game)})


class SetupForm(forms.ModelForm[Tournament]):
    """A tournament's set-up.

    Whatever is left out takes its default. The page leaves out what its format cannot use.
    """

    game = GameField()
    time_zone = forms.ChoiceField(choices=time_zones, initial="UTC")
    house_bots = forms.MultipleChoiceField(
        label="House bots to play",
        choices=house_bot_names,
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="With none ticked, all of them.",
    )
    bands = forms.Field(widget=BandsWidget, required=False)
    place_in = forms.ModelChoiceField(
        Tournament.objects.filter(has_bands=False).exclude(status=Status.CANCELLED).order_by("-pk"),
        label="Add marks for the place in",
        to_field_name="slug",
        required=False,
        empty_label="No tournament",
        error_messages={"invalid_choice": "There is no such tournament that gives places."},
    )
    hold = forms.BooleanField(
        label="Hold results back",
        required=False,
        help_text="It plays to the end in private, and you reveal it round by round.",
    )

    class Meta:
        model = Tournament
        fields = SETTINGS
        widgets = {
            "description": forms.Textarea({"rows": 3}),
            "format": forms.RadioSelect,
            "table_size": forms.Select(choices=[(seats, seats) for seats in TABLE_SIZES]),
        }
        field_classes = {"deadline": MomentField, "starts_at": MomentField}
        labels = {
            "repeats": "Times that each rival is met",
            "qualifiers": "Then a knockout of the best",
            "knockout": "Kind of knockout",
            "advance": "Advancing from each table",
        }
        help_texts = {
            "slug": "The end of its web address. If empty, it follows from the name.",
            "description": "Shown to everyone on its page.",
            "rounds": "If empty, just enough to leave one bot unbeaten.",
            "ranking": "Points leave most to luck, and the score without luck leaves least.",
            "qualifiers": "How many in all, such as 8. If empty, there is no knockout.",
            "advance": "If empty, half of the table.",
            "deadline": "Later uploads do not count. If empty, entry is open until the start.",
            "starts_at": "If empty, it starts when you say so.",
            "late_days": "After the deadline. With 0, late uploads do not count.",
            "late_penalty": "Of the band’s mark, for each day that has begun.",
            "place_mark": "The last place gets none, and those between go in equal steps.",
            "rated": "Its clock, memory and seats must equal a ladder’s.",
        }

    def __init__(self, data: Mapping[str, Any] | None = None, **options: Any) -> None:
        if data is not None:
            stored = options.get("instance")
            data = _with_defaults(data, stored.game if stored else data.get("game", ""))
        super().__init__(data, **options)
        offer_games(self)
        self.fields["slug"].required = False
        self.initial["hold"] = self.instance.shown_round is not None
        if self.instance.pk:  # links to it are out, and its entrants play this game
            self.fields["slug"].disabled = self.fields["game"].disabled = True
            self.initial["bands"] = rows_of(self.instance)
            self.initial["place_in"] = self.instance.place_in and self.instance.place_in.slug

    def full_clean(self) -> None:
        """Clean the form, reading times with no zone of their own in the zone that it names."""
        zone = self.data.get("time_zone")
        with timezone.override(zone if zone in dict(time_zones()) else "UTC"):
            super().full_clean()

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        if slug == TAKEN_BY_A_PAGE:
            raise ValidationError("That address is taken by a page of the site.")
        return slug or _free_slug(self.cleaned_data.get("name", ""))

    def clean_deadline(self) -> datetime | None:
        return self._moment("deadline")

    def clean_starts_at(self) -> datetime | None:
        return self._moment("starts_at")

    def _moment(self, name: str) -> datetime | None:
        """Clean a time, which must be in the future unless it is unchanged.

        The page shows it without seconds, so those do not count as a change.
        """
        given: datetime | None = self.cleaned_data[name]
        stored: datetime | None = getattr(self.instance, name)
        if given and stored and given == stored.replace(second=0, microsecond=0):
            return stored
        if given:
            require_future(given)
        return given

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        values = self.cleaned_data
        if values["bands"]:
            self._clean_marking(values)
        else:
            self._clean_house_bots(values)
        if not self.errors:
            self.instance.has_bands = has_bands = bool(values["bands"])
            edition, chosen = known_game(values["game"]).edition, {n: values[n] for n in SETTINGS}
            self._check(Tournament(game_edition=edition, has_bands=has_bands, **chosen))
            self.instance.shown_round = 0 if values["hold"] and not has_bands else None

    def _clean_house_bots(self, values: dict[str, Any]) -> None:
        known = house_bots(values["game"])
        is_gauntlet = values["format"] == Format.GAUNTLET
        values["house_bots"] = (values["house_bots"] or known) if is_gauntlet else []
        for name in sorted(set(values["house_bots"]) - set(known)):
            self.add_error("house_bots", f"This game has no house bot {name}.")

    def _clean_marking(self, values: dict[str, Any]) -> None:
        """Read the bands, whose rivals become the gauntlet's house bots."""
        if values["format"] != Format.GAUNTLET:
            raise ValidationError({"bands": "Only a gauntlet has bands."})
        try:
            values["bands"] = bands = read_bands(values["bands"], values["game"])
        except ValidationError as error:
            raise ValidationError({"bands": error}) from None
        rivals = list(dict.fromkeys(band.rival.name for band in bands))
        if values["house_bots"] and set(values["house_bots"]) != set(rivals):
            raise ValidationError({"house_bots": "With bands, the rivals are the bands’ own."})
        values["house_bots"], values["ranking"] = rivals, Ranking.SCORE
        if values["rated"]:
            raise ValidationError({"rated": "Games for marks are private, so none is rated."})
        if (values["place_in"] is None) != (values["place_mark"] is None):
            raise ValidationError(
                {"place_mark": "Give both a tournament and its marks, or neither."}
            )
        if values["place_in"] == self.instance or Tournament.objects.filter(
            place_in=self.instance.pk or 0
        ):
            raise ValidationError({"bands": "Marks depend on its places, and bands give none."})

    def _check(self, tournament: Tournament) -> None:
        game = GAMES[tournament.game]
        if tournament.format == Format.DOUBLE_ELIMINATION and 2 not in game.table_sizes:
            seats = f"{game.title} is for {game.sizes_in_words} seats"
            self.add_error("format", f"Double elimination needs tables of 2, but {seats}.")
            return
        try:
            tournament.setup.check()
        except SetupError as error:
            self.add_error(error.field, str(error))
        if tournament.setup.ranks_by_adjusted and not LuckMeter(game, tournament.table_size).name:
            reason = f"{game.title} has no evaluator for {tournament.table_size} seats"
            self.add_error("ranking", f"{reason}, so its luck cannot be taken out.")
        deadline, start = tournament.deadline, tournament.starts_at
        if start and deadline and deadline > start:
            self.add_error("deadline", "Entry must close by the start.")
        if tournament.rated and not ladders_like(tournament).exists():
            self.add_error("rated", _why_unrated(tournament))


def _with_defaults(data: Mapping[str, Any], game: str) -> Mapping[str, Any]:
    of_game = default_terms(GAMES[game]) if game in GAMES else {}
    fields = [field for field in Tournament._meta.fields if field.name in SETTINGS]
    missing: dict[str, Any] = {
        field.name: of_game.get(field.name, field.get_default())
        for field in fields
        if field.has_default() and not field.blank and data.get(field.name) in (None, "")
    }
    if not isinstance(data, QueryDict):
        return {**data, **missing}
    filled = data.copy()
    filled.update(missing)
    return filled


def _free_slug(name: str) -> str:
    stem = slugify(name)[:44].strip("-_") or "tournament"
    taken = {TAKEN_BY_A_PAGE, *Tournament.objects.values_list("slug", flat=True)}
    numbered = (f"{stem}-{number}" for number in count(2))
    return stem if stem not in taken else next(slug for slug in numbered if slug not in taken)


def _why_unrated(tournament: Tournament) -> str:
    terms = [
        f"{one.table_size} seats, {one.move_ms} ms a move, {one.reserve_ms} ms in reserve "
        f"and {one.memory_mb} MB"
        for one in Ladder.objects.current().before_final().filter(game=tournament.game)
    ]
    return f"No ladder has these terms. This game’s ladders have: {'; '.join(terms) or 'none'}."
