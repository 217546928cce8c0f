"""Lists that can grow without end, newest first. Paging by id never counts or skips rows."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import PaginationBase

LARGEST_ID = 2**63 - 1


class ById(PaginationBase):
    class Input(Schema):
        limit: int = Field(50, ge=1, le=200, description="How many items a page has.")
        before: int | None = Field(None, ge=1, le=LARGEST_ID, description="As `next` gives it.")

    class Output(Schema):
        items: list[Any]
        next: str | None = Field(description="The path of the next page, if there is one.")

    def paginate_queryset(
        self, queryset: QuerySet[Any], pagination: Input, request: HttpRequest, **params: Any
    ) -> dict[str, object]:
        if pagination.before:
            queryset = queryset.filter(pk__lt=pagination.before)
        rows = list(queryset.order_by("-pk")[: pagination.limit + 1])
        items, following = rows[: pagination.limit], None
        if len(rows) > len(items):
            query = request.GET.copy()
            query["before"] = str(items[-1].pk)
            following = f"{request.path}?{query.urlencode()}"
        return {"items": items, "next": following}
