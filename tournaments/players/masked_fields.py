"""Fields that read as the current sight allows, so that no page can show a name by forgetting.

While names are hidden, reading the field `name` gives the model's `masked_name(stored)`. What is
saved is always the stored value. Queries, `values()` among them, are not masked.
"""

from typing import Any, TypeVar

from django.db import models
from django.db.models.query_utils import DeferredAttribute

from tournaments.players.sight import EVERYTHING, current_sight, seeing

Field = TypeVar("Field", bound="models.Field[Any, Any]")


class _MaskedAttribute(DeferredAttribute):
    def __get__(self, row: Any, cls: Any = None) -> Any:
        if row is None or not current_sight().hides_names:
            return super().__get__(row, cls)
        with seeing(EVERYTHING):  # a deferred value is copied from another instance
            stored = super().__get__(row, cls)
        return getattr(row, f"masked_{self.field.attname}")(stored)

    def __set__(self, row: Any, value: str) -> None:
        # Django writes back what it has read when it validates or refreshes a row.
        if self.field.attname not in vars(row) or value != self.__get__(row):
            vars(row)[self.field.attname] = value


def masked(field: Field) -> Field:
    """Mask a text field. It keeps its class, so queries and migrations see a plain one."""
    vars(field).update(
        descriptor_class=_MaskedAttribute, pre_save=seeing(EVERYTHING)(field.pre_save)
    )
    return field
