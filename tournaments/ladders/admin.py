"""Read-only admin pages. Staff act on the pages of the ladder, bot or match itself."""

from django.contrib import admin

from tournaments.ladders.models import Ladder, Rating, RatingChange
from tournaments.web.read_only_admin import ReadOnly


@admin.register(Ladder)
class LadderAdmin(ReadOnly, admin.ModelAdmin[Ladder]):
    list_display = ["slug", "game", "table_size", "status", "deals", "move_ms", "reserve_ms"]
    change_list_template = "ladders/admin_list.html"


@admin.register(Rating)
class RatingAdmin(ReadOnly, admin.ModelAdmin[Rating]):
    list_display = ["version", "ladder", "entered", "elo", "margin", "status", "matches"]
    list_filter = ["ladder", "entered", "disqualified"]
    list_select_related = ["ladder", "version__bot__owner"]
    search_fields = ["version__bot__name", "version__bot__owner__username"]


@admin.register(RatingChange)
class RatingChangeAdmin(ReadOnly, admin.ModelAdmin[RatingChange]):
    list_display = ["match", "rating", "before", "after"]
    list_select_related = ["match", "rating__ladder", "rating__version__bot__owner"]
    show_full_result_count = False
