"""Any table's rows, in a form that belongs to neither database.

Tables are described by the migrations, not by today's models. So an older database can be read, and
no manager, default or `save` comes between a row and its copy.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from tournaments.storage.migrating import Migrations

ROWS_AT_ONCE = 2000
LARGE_ROWS_AT_ONCE = 10  # a source or a build has megabytes
LOG_ROWS_AT_ONCE = 200


class DatabaseTable:
    def __init__(self, model: type[models.Model]) -> None:
        self.model = model
        self.name = model._meta.db_table
        self._fields = [field for field in model._meta.local_fields if not field.generated]
        self.columns = [str(field.column) for field in self._fields]

    def read(self) -> Iterator[bytes]:
        """Read the rows.

        JSON columns are read as text, which keeps JSON's null apart from SQL's.
        """
        columns = [
            Cast(field.name, models.TextField()) if _is_json(field) else field.attname
            for field in self._fields
        ]
        rows = self.model._base_manager.order_by("pk").values_list(*columns)
        for row in rows.iterator(self._rows_at_once()):
            yield msgspec.json.encode([_spelt_out(value) for value in row]) + b"\n"

    def write(self, lines: Iterable[bytes]) -> None:
        """Insert the rows, through the driver's own bulk loading, which takes one row at a time."""
        quote = connection.ops.quote_name
        into = f"{quote(self.name)} ({', '.join(map(quote, self.columns))})"
        rows = self._stored(lines)
        with connection.wrap_database_errors, connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                marks = ", ".join("?" * len(self.columns))
                connection.connection.executemany(f"INSERT INTO {into} VALUES ({marks})", rows)
            else:
                with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)

    def _stored(self, lines: Iterable[bytes]) -> Iterator[list[object]]:
        """Convert lines to rows for the database.

        The arena is paused meanwhile, so to save time only the values that need it are converted.
        """
        database = connections[DEFAULT_DB_ALIAS]  # `connection` looks it up at every use
        converted = [(at, field) for at, field in enumerate(self._fields) if not _is_plain(field)]
        for line in lines:
            row = msgspec.json.decode(line, type=list)
            if len(row) != len(self.columns):
                raise ValueError(f"it has {len(row)} values for {len(self.columns)} columns")
            for at, field in converted:
                row[at] = field.get_db_prep_save(field.to_python(row[at]), database)
            yield row

    def _rows_at_once(self) -> int:
        kinds = {field.get_internal_type() for field in self._fields}
        if "BinaryField" in kinds:
            return LARGE_ROWS_AT_ONCE
        return LOG_ROWS_AT_ONCE if "TextField" in kinds else ROWS_AT_ONCE


def tables_after(migrations: Migrations) -> list[DatabaseTable]:
    apps = MigrationLoader(None).project_state(sorted(migrations)).apps
    return [
        DatabaseTable(model)
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    ]


def empty(tables: list[DatabaseTable]) -> None:
    """Delete all rows. Raises DatabaseError if a table or a column is missing."""
    names = [table.name for table in tables]
    connection.ops.execute_sql_flush(
        connection.ops.sql_flush(no_style(), names, reset_sequences=True)
    )
    for table in tables:
        list(table.read())


def reset_sequences(tables: list[type[models.Model]]) -> None:
    """Make each table's next id follow those that were written to it."""
    with connection.cursor() as cursor:
        for sql in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(sql)


def _is_json(field: "models.Field[Any, Any]") -> bool:
    return isinstance(field, models.JSONField)


def _is_plain(field: "models.Field[Any, Any]") -> bool:
    """Whether the drivers take its values as the file has them."""
    if isinstance(field, models.ForeignKey):
        return _is_plain(field.target_field)
    plain = models.IntegerField | models.BooleanField | models.CharField | models.TextField
    return _is_json(field) or isinstance(field, plain)


def _spelt_out(value: object) -> object:
    """Write an infinite number as text, since JSON has no infinity."""
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
