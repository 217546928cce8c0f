"""Writing a space's announcements and rules, from a page or the API."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from tournaments.notices.models import Announcement, Kind, Notice, SpaceRules
from tournaments.notices.telling import tell
from tournaments.players.models import Player
from tournaments.spaces import rules
from tournaments.spaces.current import current_space_id


class MarkdownField(forms.CharField):
    def to_python(self, value: Any) -> str:
        """Count a line break as one character, as the browser did. It sends two."""
        return str(super().to_python(value)).replace("\r\n", "\n")


class AnnouncementForm(forms.ModelForm[Announcement]):
    class Meta:
        model = Announcement
        fields = ["title", "text"]
        field_classes = {"text": MarkdownField}

    def clean_title(self) -> str:
        return " ".join(self.cleaned_data["title"].split())  # it is a mail's subject too


class RulesForm(forms.ModelForm[SpaceRules]):
    class Meta:
        model = SpaceRules
        fields = ["text"]
        field_classes = {"text": MarkdownField}
        widgets = {"text": forms.Textarea({"rows": 20})}


@transaction.atomic
def publish(form: AnnouncementForm, author: Player) -> Announcement:
    """Store an announcement. Members are told of a new one, but not again of a change to it."""
    announcement = form.instance
    if announcement.pk is None:
        announcement.save()
        others = rules.members().exclude(pk=author.pk)
        topic, path = f"announcement {announcement.pk}", announcement.get_absolute_url()
        tell(others, Kind.ANNOUNCEMENT, topic, announcement.title, path, announcement)
    elif form.has_changed():
        announcement.edited_at = timezone.now()
        row = Announcement.objects.filter(pk=announcement.pk)
        if not row.update(**form.cleaned_data, edited_at=announcement.edited_at):
            raise ValidationError("Someone has just deleted this announcement.")
        Notice.objects.filter(announcement=announcement).update(text=announcement.title)
    return announcement


def rules_text() -> str:
    return SpaceRules.objects.values_list("text", flat=True).first() or ""


def set_rules(form: RulesForm) -> None:
    SpaceRules.objects.update_or_create(space_id=current_space_id(), defaults=form.cleaned_data)
