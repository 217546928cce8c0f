"""Models whose rows belong to a space, and the manager that shows only the current space's."""

from typing import Any, ClassVar, TypeVar

from django.core.exceptions import FullResultSet
from django.db import models
from django.db.models import F
from django.db.models.sql import Query
from django.db.models.sql.datastructures import Join
from django.urls import reverse

from tournaments.spaces.current import current_space_id, is_everywhere, is_within
from tournaments.spaces.models.space import Space

Row = TypeVar("Row", bound="InASpace")


class _InCurrentSpace(models.Func):
    """Whether a foreign key leads to the current space.

    The space is read when the query runs, so a queryset made at import is right for every request.
    It adds no join, which would turn a conditional UPDATE into a race, and lock more rows.
    """

    output_field = models.BooleanField()

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **extra: Any) -> Any:
        if is_everywhere():
            raise FullResultSet
        key = _furthest_key(compiler.query, self.get_source_expressions()[0])
        sql, params = compiler.compile(key)
        model = key.target.related_model
        while model is not Space:
            field = model._meta.get_field(model.SPACE_KEY)
            names = field.column, model._meta.db_table, model._meta.pk.column
            column, table, pk = map(connection.ops.quote_name, names)
            alias = f"its_{model._meta.model_name}"
            sql = f"(SELECT {alias}.{column} FROM {table} {alias} WHERE {alias}.{pk} = {sql})"
            model = field.related_model
        return f"{sql} = %s", [*params, current_space_id()]

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        """Say that a space has many rows, or SQLite would prefer its index to better ones."""
        sql, params = self.as_sql(compiler, connection)
        return f"likelihood({sql}, 0.05)", params

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        """Hide a subquery's comparison, which PostgreSQL would expect 1 row in 200 to pass."""
        sql, params = self.as_sql(compiler, connection)
        return f"CASE WHEN {sql} THEN true END" if sql.startswith("(") else sql, params


def _furthest_key(query: Query, key: Any) -> Any:
    """Follow the joins that the query has anyway, so that it can start from the space's index."""
    model = key.target.related_model
    for alias, table in query.alias_map.items() if model is not Space else ():
        if not (isinstance(table, Join) and query.alias_refcount[alias]):
            continue
        if (table.parent_alias, table.join_field) == (key.alias, key.target):
            return _furthest_key(query, model._meta.get_field(model.SPACE_KEY).get_col(alias))
    return key


class SpaceManager(models.Manager[Row]):
    """Gives the current space's rows. With no current space, a query raises NoSpaceError."""

    def get_queryset(self) -> models.QuerySet[Row]:
        rows = super().get_queryset()
        # A relation such as `bot.versions` starts from a row, and so from that row's space.
        if isinstance(getattr(self, "instance", None), InASpace | Space):
            return rows
        return rows.filter(_InCurrentSpace(F(self.model.SPACE_KEY)))


class InASpace(models.Model):
    """A row that belongs to the space of another row, as a version does to its bot's."""

    SPACE_KEY: ClassVar[str]  # the name of the foreign key to that row

    objects = SpaceManager()

    class Meta:
        abstract = True


class OfASpace(InASpace):
    """A row that names its space, which is the current one when it is made."""

    SPACE_KEY = "space"

    space = models.ForeignKey(
        Space, models.PROTECT, default=current_space_id, editable=False, related_name="+"
    )

    class Meta:
        abstract = True

    def reverse(self, name: str, *args: object) -> str:
        """The address of a page in its space."""
        if is_within(self.space_id):
            return reverse(name, args=args)
        return self.space.reverse(name, *args)
