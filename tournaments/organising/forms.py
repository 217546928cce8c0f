"""What pages and the API both check."""

from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.text import slugify

from tournaments.games.known import open_games
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.spaces.current import nowhere
from tournaments.spaces.models import Space
from tournaments.spaces.models.space import QUOTAS

SLUG_HELP = "Its pages are at /spaces/ADDRESS/. If empty, it follows from the name."
MEMBERS_SEE_HELP = "Each sees all of their own. Organisers and assistants see everything."
REVIEWS_HELP = "They show members their mistakes, and the best move in each position."


@nowhere()
def games_of_the_server() -> dict[str, str]:
    """The title of each game that a space may offer, by slug."""
    return {slug: game.title for slug, game in open_games().items()}


class GamesField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple
    default_error_messages = {
        "required": "Choose at least one game.",
        "invalid_choice": "There is no open game “%(value)s”.",
    }

    def __init__(self) -> None:
        super().__init__(choices=games_of_the_server, initial=lambda: list(games_of_the_server()))

    def clean(self, value: Any) -> list[str]:
        return sorted(set(super().clean(value)))


class NameForm(forms.ModelForm[Space]):
    class Meta:
        model = Space
        fields = ["name", "slug"]
        help_texts = {"slug": SLUG_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["slug"].required = False

    def clean_slug(self) -> str:
        derived = slugify(self.data.get("name", "").replace("_", " "))[:50].strip("-")
        if slug := self.cleaned_data["slug"] or derived:
            return str(slug)
        raise ValidationError("Choose an address, in small letters, digits and hyphens.")


class NewSpaceForm(NameForm):
    games = GamesField()
    organiser = forms.CharField(help_text="A username. They can do all the rest on its pages.")
    new_account = forms.BooleanField(
        label="They have no account yet: make it, and give me a link for them", required=False
    )

    class Meta(NameForm.Meta):
        fields = ["name", "slug", "games", "visibility"]
        widgets = {"visibility": forms.RadioSelect}

    def clean(self) -> None:
        """Put a Player in place of the organiser's name. One for a new account is not yet saved."""
        super().clean()
        if name := self.cleaned_data.get("organiser"):
            find = _new_account if self.cleaned_data["new_account"] else _account
            try:
                self.cleaned_data["organiser"] = find(name)
            except ValidationError as error:
                self.add_error("organiser", error.messages)


def _account(name: str) -> Player:
    if player := Player.objects.people().filter(username__iexact=name, is_active=True).first():
        return player
    raise ValidationError(f"There is no player “{name}”.")


def _new_account(name: str) -> Player:
    player = Player(username=name)
    player.set_unusable_password()
    player.full_clean()
    return player


class SettingsForm(forms.ModelForm[Space]):
    games = GamesField()

    class Meta:
        model = Space
        fields = ["name", "games", "visibility", "members_see", "offers_reviews", *QUOTAS]
        widgets = {"visibility": forms.RadioSelect, "members_see": forms.RadioSelect}
        help_texts = {"members_see": MEMBERS_SEE_HELP, "offers_reviews": REVIEWS_HELP}

    def __init__(self, data: Any, space: Space, player: Player) -> None:
        # On a row of its own, as a form that is refused still changes its instance.
        super().__init__(data, instance=Space.objects.get(pk=space.pk))
        self._space, self._may_raise = space, rules.RUN_SERVER.allows(player)
        self._open = set(games_of_the_server())
        self.initial["games"] = sorted(filter(space.offers, self._open))
        self.fields["members_see"].required = False
        for name in QUOTAS:
            self.fields[name].widget.attrs["placeholder"] = getattr(settings, name.upper())

    def clean_members_see(self) -> str:
        return str(self.cleaned_data["members_see"] or self._space.members_see)

    def clean_games(self) -> list[str] | None:
        """Leave as it is whatever the form does not show: retired games, and those yet to come."""
        chosen, before = set(self.cleaned_data["games"]), self._space.games
        if before is None and chosen == self._open:
            return None
        return sorted(chosen | set(before or ()) - self._open)

    def clean(self) -> None:
        """Only staff may give more of the server than its settings do."""
        super().clean()
        for name in QUOTAS:
            most = max(getattr(settings, name.upper()), self._space.quota(name))
            wanted = self.cleaned_data.get(name)
            if wanted == 0:
                self.add_error(name, "The least is 1.")
            elif wanted and wanted > most and not self._may_raise:
                self.add_error(name, f"Only the server's staff can allow more than {most:,}.")


class EraseForm(forms.Form):
    slug = forms.CharField()

    def __init__(self, data: Any, space: Space) -> None:
        super().__init__(data)
        self._space = space
        self.fields["slug"].label = f"To be sure, type {space.slug}"

    def clean_slug(self) -> None:
        if self.cleaned_data["slug"] != self._space.slug:
            raise ValidationError(f"That is not {self._space.slug}.")
