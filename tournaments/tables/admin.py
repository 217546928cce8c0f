from django.contrib import admin

from tournaments.jobs.admin import JobAdmin
from tournaments.tables.models import Table


@admin.register(Table)
class TableAdmin(JobAdmin):
    list_display = ["__str__", "player", "game", "moves", "moved_at", "status", "error"]
    list_filter = ["status", "game"]
    list_select_related = ["player"]
