from typing import Any

import allauth.socialaccount.admin  # noqa: F401 (it registers what is taken off below)
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from tournaments.members import custody, roles
from tournaments.members.people import with_listed_names
from tournaments.players.models import Player, Token
from tournaments.players.staff import LAST_OF_STAFF, is_last_of_staff, require_other_staff

PASSWORD_ENDED = (
    "An organiser may have known the password of {}, so it has ended. Give them a password link."
)

admin.site.unregister([Group, SocialAccount, SocialApp, SocialToken])


class PlayerForm(UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any] | None:
        """Refuse to take the last staff member's rights, or to close a space's last organiser.

        The admin validates and saves in one transaction, so the check holds until the save.
        """
        if not (self.cleaned_data.get("is_staff") and self.cleaned_data.get("is_active")):
            require_other_staff(self.instance)
        if "is_active" in self.changed_data and not self.cleaned_data.get("is_active"):
            roles.require_other_organisers(self.instance)
        return super().clean()


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    def clean_usable_password(self) -> str:
        usable: str = self.cleaned_data["usable_password"]
        if usable == "false" and is_last_of_staff(self.user):
            raise ValidationError(LAST_OF_STAFF)
        return usable


@admin.register(Player)
class PlayerAdmin(UserAdmin):  # type: ignore[type-arg]
    form = PlayerForm
    change_password_form = PasswordForm
    ordering = ["username"]
    list_display = ["username", "real_name", "student_id", "is_staff", "is_active", "date_joined"]
    list_filter = ["is_staff", "is_active", "memberships__space"]
    search_fields = ["username", "roster_entries__real_name", "roster_entries__student_id"]
    readonly_fields = ["in_spaces", "forgotten_password", "deletion"]
    fieldsets = [
        (None, {"fields": ["username", "password", "forgotten_password", "is_active", "is_staff"]}),
        ("Seen by staff only", {"fields": ["in_spaces", "email", "deletion"]}),
    ]

    @admin.display(ordering="real_name")
    def real_name(self, player: Any) -> str:
        return player.real_name or ""

    @admin.display(ordering="student_id")
    def student_id(self, player: Any) -> str:
        return player.student_id or ""

    def in_spaces(self, player: Player) -> str:
        """A link to each page on which their role, real name and id are changed."""
        places = player.memberships.select_related("space").order_by("space__name", "pk")
        links = [
            (one.space.reverse("member", player.username), one.space, one.role) for one in places
        ]
        return format_html_join(", ", '<a href="{}">{}</a> ({})', links) or "None"

    def forgotten_password(self, player: Player) -> str:
        address = reverse("password-link", args=[player.pk])
        return format_html('<a href="{}">Give them a one-time link</a>', address)

    def deletion(self, player: Player) -> str:
        address = reverse("delete-account", args=[player.pk])
        return format_html('<a href="{}">Delete the account, and keep its results</a>', address)

    def get_queryset(self, request: HttpRequest) -> Any:
        return with_listed_names(super().get_queryset(request) & Player.objects.people())

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Never.

        Only the page that `deletion` links to takes all the steps of deleting an account.
        """
        return False

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        if not change:
            obj.save()
            return
        if obj.is_active:
            obj.restored_at = None  # staff have decided
        obj.save(update_fields=[*form.changed_data, "restored_at"])
        if "is_staff" in form.changed_data and obj.is_staff and custody.end_shared_access(obj):
            self.message_user(request, PASSWORD_ENDED.format(obj), messages.WARNING)


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    """Lets staff revoke a token. Only its player can make one, since only they may see it."""

    list_display = ["label", "player", "created_at"]
    readonly_fields = ["player"]
    search_fields = ["player__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
