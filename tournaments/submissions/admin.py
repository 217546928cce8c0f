from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from tournaments.jobs.admin import JobAdmin
from tournaments.submissions import checks
from tournaments.submissions.models import Bot, Submission, Version
from tournaments.web.read_only_admin import ReadOnly


@admin.register(Bot)
class BotAdmin(ReadOnly, admin.ModelAdmin[Bot]):
    list_display = ["name", "owner", "game", "retired", "created_at"]
    list_filter = ["game"]
    search_fields = ["name", "owner__username", "owner__team_name"]


@admin.register(Version)
class VersionAdmin(ReadOnly, admin.ModelAdmin[Version]):
    list_display = ["__str__", "status", "created_at"]
    list_filter = ["status", "bot__game"]
    list_select_related = ["bot__owner"]
    readonly_fields = ["bot", "number", "source", "created_at"]
    search_fields = ["bot__name", "bot__owner__username", "reason"]
    actions = ["check_again"]

    @admin.action(description="Check the selected rejected versions again")
    def check_again(self, request: HttpRequest, versions: QuerySet[Version]) -> None:
        count = sum(map(checks.check_again, versions))
        self.message_user(request, f"{count} rejected versions will be checked again.")


@admin.register(Submission)
class SubmissionAdmin(JobAdmin):
    list_display = ["version", "status", "attempts", "error", "created_at"]
    list_filter = ["status"]
    list_select_related = ["version__bot__owner"]
