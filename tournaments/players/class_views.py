"""Staff's pages for class lists."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments.players.authentication import staff_required
from tournaments.players.models import ClassList


@staff_required
def class_lists(request: HttpRequest) -> HttpResponse:
    return render(request, "players/class_lists.html", {"classes": ClassList.objects.all()})
