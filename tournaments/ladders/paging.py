"""Several lists on one page, each paged by its own query parameter."""

from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


class Paged(NamedTuple):
    page: Page[Any]
    parameter: str
    previous: str | None  # addresses
    next: str | None


def paged(request: HttpRequest, items: Any, size: int, parameter: str = "page") -> Paged:
    page = Paginator(items, size).get_page(request.GET.get(parameter))

    def address(number: int) -> str:
        query = request.GET.copy()
        query[parameter] = str(number)
        return f"?{query.urlencode()}"

    previous = address(page.number - 1) if page.has_previous() else None
    return Paged(page, parameter, previous, address(page.number + 1) if page.has_next() else None)
