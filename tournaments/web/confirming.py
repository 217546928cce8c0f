"""Asking before an action that cannot be undone."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

OF_THE_FIRST_PAGE = {"csrfmiddlewaretoken", "page_view"}


def ask_first(
    request: HttpRequest, *, question: str, consequence: str, button: str, back: str
) -> HttpResponse | None:
    """The page that asks, or None once the person has agreed. It sends the same form again."""
    if request.POST.get("confirmed") == "yes":
        return None
    fields = [
        (name, value)
        for name, values in request.POST.lists()
        for value in values
        if name not in OF_THE_FIRST_PAGE
    ]
    context = {"question": question, "consequence": consequence, "button": button, "back": back}
    return render(request, "confirm.html", context | {"fields": fields})
