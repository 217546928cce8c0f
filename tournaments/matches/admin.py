from django.contrib import admin

from tournaments.jobs.admin import JobAdmin
from tournaments.matches.models import Match, Seat
from tournaments.web.read_only_admin import ReadOnly


class SeatInline(ReadOnly, admin.TabularInline[Seat, Match]):
    model = Seat


@admin.register(Match)
class MatchAdmin(JobAdmin):
    list_display = ["__str__", "played_in", "status", "attempts", "error", "finished_at"]
    list_filter = ["status", "ladder"]
    list_select_related = ["ladder", "tournament"]
    inlines = [SeatInline]
