"""The forms with which staff enter bots and grant time."""

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction

from tournaments.brackets.entries import enter_bots, enter_players, find_bots
from tournaments.brackets.forms import MomentField
from tournaments.brackets.models import Tournament
from tournaments.players.models import ClassList, Player
from tournaments.players.names import HOUSE
from tournaments.submissions.models import PASSED, Bot


class EntrantsForm(forms.Form):
    class_list = forms.ModelChoiceField(
        ClassList.objects.all(),
        label="A whole class",
        required=False,
        empty_label="None",
        help_text="Each plays with the bot that they upload last before the deadline.",
    )
    everyone = forms.BooleanField(label="Every player who has a bot", required=False)
    house = forms.BooleanField(label="The house bots", required=False)
    bots = forms.CharField(
        label="Bots by name",
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "owner/name, house:greedy"}),
    )

    @transaction.atomic
    def enter(self, tournament: Tournament, staff: Player) -> None:
        chosen = self.cleaned_data
        of_game = Bot.objects.filter(game=tournament.game)
        bots = find_bots(tournament.game, chosen["bots"].replace(",", " ").split())
        if chosen["house"]:
            bots += of_game.filter(owner__username=HOUSE).exclude(pk__in=[bot.pk for bot in bots])
        if bots:
            enter_bots(tournament, staff, bots)
        if class_list := chosen["class_list"]:
            enter_players(tournament, staff, class_list.players.all(), f"the class {class_list}")
        if chosen["everyone"]:
            owners = of_game.filter(retired=False, versions__status__in=PASSED).values("owner")
            players = Player.objects.people().filter(pk__in=owners)
            enter_players(tournament, staff, players, "every player with a bot")


class ExtensionForm(forms.Form):
    player = forms.CharField(label="Username", widget=forms.TextInput({"list": "players"}))
    until = MomentField()

    def clean_player(self) -> Player:
        name = self.cleaned_data["player"]
        if player := Player.objects.filter(username__iexact=name).first():
            return player
        raise ValidationError(f"There is no player {name!r:.50}.")
