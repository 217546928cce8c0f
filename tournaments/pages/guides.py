"""The manual, and the tools that it teaches."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from tournaments.pages import manual, wheel


def contents(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/contents.html", {"contents": manual.contents()})


def docs(request: HttpRequest, name: str) -> HttpResponse:
    page = manual.page(name, _address(request))
    context = {"page": page, "name": name, "contents": manual.contents()}
    return render(request, "pages/docs.html", context)


def tools(request: HttpRequest) -> HttpResponse:
    address = _address(request)
    context = {"address": address, "wheel": address + reverse("tools-wheel")}
    return render(request, "pages/tools.html", context | {"size": len(wheel.wheel())})


def tools_wheel(request: HttpRequest) -> HttpResponse:
    return HttpResponse(wheel.wheel(), "application/zip")


def _address(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
