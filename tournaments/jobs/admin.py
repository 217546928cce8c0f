from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from tournaments.jobs.models import Host, JobQuerySet
from tournaments.web.read_only_admin import ReadOnly


class JobAdmin(ReadOnly, admin.ModelAdmin[Any]):
    actions = ["retry"]
    show_full_result_count = False

    @admin.action(description="Try the selected parked jobs again")
    def retry(self, request: HttpRequest, jobs: JobQuerySet[Any]) -> None:
        self.message_user(request, f"{jobs.retry()} parked jobs will be tried again.")


@admin.register(Host)
class HostAdmin(ReadOnly, admin.ModelAdmin[Host]):
    list_display = ["name", "matches_at_once", "problem", "reported_at"]
