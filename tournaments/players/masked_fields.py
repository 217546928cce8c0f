"""Fields that read as the current sight allows, so that no page can show a name by forgetting.

While names are hidden, reading the field `name` gives the model's `masked_name(stored)`. What is
saved is always the stored value. Queries, `values()` among them, are not masked.
"""

from typing import Any

from django.db import models
from django.db.models.query_utils import DeferredAttribute

from tournaments.players.sight import EVERYTHING, current_sight, seeing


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


class _Masked(models.Field):  # type: ignore[type-arg]
    descriptor_class = _MaskedAttribute

    def pre_save(self, model_instance: models.Model, add: bool) -> Any:
        with seeing(EVERYTHING):
            return super().pre_save(model_instance, add)

    def deconstruct(self) -> Any:
        """To migrations it is a plain field."""
        name, _, args, options = super().deconstruct()
        return name, f"django.db.models.{self.get_internal_type()}", args, options

    def clone(self) -> Any:
        _, _, args, options = self.deconstruct()
        return getattr(models, self.get_internal_type())(*args, **options)


class MaskedCharField(models.CharField, _Masked):  # type: ignore[type-arg]
    pass


class MaskedTextField(models.TextField, _Masked):  # type: ignore[type-arg]
    pass
