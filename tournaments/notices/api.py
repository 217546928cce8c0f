from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from tournaments.notices import announcing, inbox
from tournaments.notices.announcing import AnnouncementForm, RulesForm
from tournaments.notices.models import Announcement, Kind, Notice
from tournaments.players.authentication import ANYONE, signed_in_player
from tournaments.spaces import rules
from tournaments.web.api_paging import LARGEST_ID, ById

router = Router(tags=["notices"])

ONE = "announcements/{int:announcement_id}"
ORGANISER = rules.SET_UP.api


class AnnouncementIn(Schema):
    title: str
    text: str = Field("", description="In Markdown.")


class AnnouncementOut(AnnouncementIn):
    id: int
    created_at: datetime
    edited_at: datetime | None


class RulesText(Schema):
    text: str = Field(description="In Markdown. It is empty if there are none.")


class NoticeOut(Schema):
    id: int
    space: str = Field(alias="space.slug")
    kind: str = Field(json_schema_extra={"enum": [*Kind.values]})
    text: str
    path: str = Field(description="Of the page that says more.")
    created_at: datetime
    read: bool = Field(alias="is_read")


class ReadIn(Schema):
    up_to: int = Field(ge=0, le=LARGEST_ID, description="The id of the newest that you have read.")


@router.get(
    "announcements", response=list[AnnouncementOut], auth=ANYONE, summary="List announcements"
)
@paginate(ById)
def announcements(request: HttpRequest) -> QuerySet[Announcement]:
    return Announcement.objects.all()


@router.post(
    "announcements", response={201: AnnouncementOut}, auth=ORGANISER, summary="Make an announcement"
)
def announce(request: HttpRequest, body: AnnouncementIn) -> Status[Announcement]:
    """Every member gets a notice of it."""
    return Status(201, _publish(request, body, None))


@router.put(ONE, response=AnnouncementOut, auth=ORGANISER, summary="Change an announcement")
def edit(request: HttpRequest, announcement_id: int, body: AnnouncementIn) -> Announcement:
    return _publish(request, body, get_object_or_404(Announcement, pk=announcement_id))


@router.delete(ONE, response={204: None}, auth=ORGANISER, summary="Delete an announcement")
def delete_announcement(request: HttpRequest, announcement_id: int) -> None:
    get_object_or_404(Announcement, pk=announcement_id).delete()


@router.get("rules", response=RulesText, auth=ANYONE, summary="Read the organiser's rules")
def read_rules(request: HttpRequest) -> dict[str, str]:
    return {"text": announcing.rules_text()}


@router.put("rules", response=RulesText, auth=ORGANISER, summary="Replace the organiser's rules")
def write_rules(request: HttpRequest, body: RulesText) -> dict[str, str]:
    form = RulesForm(body.dict())
    _require_valid(form)
    announcing.set_rules(form)
    return form.cleaned_data


@router.get("me/notices", response=list[NoticeOut], summary="List your notices")
@paginate(ById)
def notices(request: HttpRequest) -> QuerySet[Notice]:
    """Those of all your spaces."""
    return inbox.notices_of(signed_in_player(request)).select_related("space")


@router.post("me/notices/read", response={204: None}, summary="Mark your notices as read")
def mark_read(request: HttpRequest, body: ReadIn) -> None:
    inbox.mark_read(signed_in_player(request), body.up_to)


def _publish(request: HttpRequest, body: AnnouncementIn, old: Announcement | None) -> Announcement:
    form = AnnouncementForm(body.dict(), instance=old)
    _require_valid(form)
    return announcing.publish(form, signed_in_player(request))


def _require_valid(form: BaseForm) -> None:
    if not form.is_valid():
        raise ValidationError(form.errors.as_data())
