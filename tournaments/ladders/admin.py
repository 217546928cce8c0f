from django.contrib import admin
from django.http import HttpRequest

from tournaments.ladders.models import Ladder, Rating, RatingChange
from tournaments.read_only_admin import ReadOnly

LADDER_FIELDS = ("slug", "game", "table_size", "deals", "move_ms", "reserve_ms", "memory_mb")


@admin.register(Ladder)
class LadderAdmin(admin.ModelAdmin[Ladder]):
    list_display = (*LADDER_FIELDS,)
    fields = LADDER_FIELDS

    def get_readonly_fields(self, request: HttpRequest, obj: Ladder | None = None) -> list[str]:
        """Results under different terms cannot be added up, so a ladder never changes them."""
        return list(LADDER_FIELDS) if obj else []


@admin.register(Rating)
class RatingAdmin(ReadOnly, admin.ModelAdmin[Rating]):
    list_display = ["version", "ladder", "elo", "margin", "matches"]
    list_filter = ["ladder"]
    list_select_related = ["ladder", "version__bot__owner"]


@admin.register(RatingChange)
class RatingChangeAdmin(ReadOnly, admin.ModelAdmin[RatingChange]):
    list_display = ["match", "rating", "before", "after"]
    list_select_related = ["match", "rating__ladder", "rating__version__bot__owner"]
    show_full_result_count = False
