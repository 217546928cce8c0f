"""The admin lists tournaments, and leads to their own pages for everything else."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from tournaments.brackets.models import Tournament


@admin.register(Tournament)
class TournamentAdmin(admin.ModelAdmin[Tournament]):
    list_display = ["name", "space", "game", "format", "status", "started_at"]
    list_filter = ["status", "game"]

    def add_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        return redirect("new-tournament")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **options: Any
    ) -> HttpResponse:
        tournament = get_object_or_404(Tournament, pk=object_id if object_id.isdecimal() else None)
        return redirect(tournament.reverse("manage-tournament", tournament.slug))

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
