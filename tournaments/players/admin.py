from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from tournaments.players.models import Player, Token
from tournaments.players.names import HOUSE

admin.site.unregister(Group)


@admin.register(Player)
class PlayerAdmin(UserAdmin):  # type: ignore[type-arg]
    list_display = ["username", "is_staff", "is_active", "date_joined"]
    list_filter = ["is_staff", "is_active"]
    fieldsets = [(None, {"fields": ["username", "password", "is_active", "is_staff"]})]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(username=HOUSE)


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    """Staff can revoke a token. Only its player can make one, since only they may see it."""

    list_display = ["label", "player", "created_at"]
    readonly_fields = ["player"]
    search_fields = ["player__username"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
