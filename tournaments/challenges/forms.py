from typing import Any

from django import forms

from tournaments.challenges.challenging import ladders_of, own_versions
from tournaments.ladders.models import Ladder
from tournaments.players.models import Player
from tournaments.submissions.models import Bot, Version, VersionStatus
from tournaments.teams import owners


class VersionField(forms.ModelChoiceField[Version]):
    def label_from_instance(self, version: Version) -> str:
        return f"{version} ({version.status})"


class ClockField(forms.ModelChoiceField[Ladder]):
    def label_from_instance(self, ladder: Ladder) -> str:
        return f"{ladder}: {ladder.move_ms:,} ms a move, {ladder.memory_mb:,} MB"


class ChallengeForm(forms.Form):
    """Chooses the versions and the clock. A field with only one choice is left out."""

    def __init__(self, player: Player, rival: Bot, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        own = own_versions(player, rival.game)
        self.can_play = own.exists()
        self.fields["own"] = VersionField(own, label="Your bot", empty_label=None)
        if rival.owner_id == owners.owner_for(player).pk:
            versions = own.filter(bot=rival)
            self.fields["rival"] = VersionField(versions, label="Against", empty_label=None)
            self.initial.setdefault("own", versions.first() or own.first())
            self.initial.setdefault("rival", versions.filter(status=VersionStatus.RETIRED).first())
        ladders = ladders_of(rival.game)
        if len({ladder.limits for ladder in ladders}) > 1:
            self.fields["ladder"] = ClockField(ladders, label="Clock", empty_label=None)
