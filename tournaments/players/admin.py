from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from tournaments.players.models import ClassList, Player, Token

admin.site.unregister(Group)


@admin.register(Player)
class PlayerAdmin(UserAdmin):  # type: ignore[type-arg]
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
        """Others' accounts only, so that some staff always remain."""
        return bool(obj != request.user) and super().has_delete_permission(request, obj)


@admin.register(ClassList)
class ClassListAdmin(admin.ModelAdmin[ClassList]):
    """Renames a class, or changes who is in it. Deleting one leaves its players."""

    autocomplete_fields = ["players"]
    search_fields = ["name"]


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    """Staff can revoke a token. Only its player can make one, since only they may see it."""

    list_display = ["label", "player", "created_at"]
    readonly_fields = ["player"]
    search_fields = ["player__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
