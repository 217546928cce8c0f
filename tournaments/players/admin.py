from typing import Any

import allauth.socialaccount.admin  # noqa: F401 (it registers what is taken off below)
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm, UserChangeForm
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from tournaments.players.models import ClassList, Player, Token
from tournaments.players.staff import LAST_OF_STAFF, is_last_of_staff, require_other_staff

admin.site.unregister([Group, SocialAccount, SocialApp, SocialToken])


class PlayerForm(UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any] | None:
        """Refuse to take the last staff member's rights.

        The admin validates and saves in one transaction, so the check holds until the save.
        """
        if not (self.cleaned_data.get("is_staff") and self.cleaned_data.get("is_active")):
            require_other_staff(self.instance)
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
    ordering = ["real_name", "username"]
    list_display = ["username", "real_name", "student_id", "is_staff", "is_active", "date_joined"]
    list_filter = ["is_staff", "is_active", "class_lists"]
    search_fields = ["username", "real_name", "student_id"]
    readonly_fields = ["forgotten_password", "deletion"]
    fieldsets = [
        (None, {"fields": ["username", "password", "forgotten_password", "is_active", "is_staff"]}),
        ("Seen by staff only", {"fields": ["real_name", "student_id", "email", "deletion"]}),
    ]

    def forgotten_password(self, player: Player) -> str:
        address = reverse("password-link", args=[player.pk])
        return format_html('<a href="{}">Give them a one-time link</a>', address)

    def deletion(self, player: Player) -> str:
        address = reverse("delete-account", args=[player.pk])
        return format_html('<a href="{}">Delete the account, and keep its results</a>', address)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request) & Player.objects.people()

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


class MembersField(forms.ModelMultipleChoiceField[Player]):
    def label_from_instance(self, obj: Player) -> str:
        return " ".join(filter(None, [obj.name_for_staff, obj.student_id]))


@admin.register(ClassList)
class ClassListAdmin(admin.ModelAdmin[ClassList]):
    """Renames a class, or changes who is in it. Deleting one leaves its players."""

    filter_horizontal = ["players"]
    search_fields = ["name"]

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        people = Player.objects.people().order_by(Lower("real_name"), Lower("username"))
        return super().formfield_for_manytomany(
            db_field, request, form_class=MembersField, queryset=people, **options
        )


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    """Lets staff revoke a token. Only its player can make one, since only they may see it."""

    list_display = ["label", "player", "created_at"]
    readonly_fields = ["player"]
    search_fields = ["player__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
