"""Storing what a fit found, without making new results wait."""

from collections.abc import Sequence

from django.db import connection, transaction

from tournaments.ladders.models import Ladder, Pair, Rating

ROWS_AT_ONCE = 500


def update_ratings(
    ladder: Ladder, key: str, columns: Sequence[str], rows: Sequence[Sequence[object]]
) -> None:
    """Write columns of ratings. Each row is a key, then its values."""
    _update(ladder, Rating._meta.db_table, [key], columns, rows)


def update_pairs(ladder: Ladder, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Write columns of pairs. Each row is the two originals, then their values."""
    _update(ladder, Pair._meta.db_table, ["first_id", "second_id"], columns, rows)


def _update(
    ladder: Ladder,
    table: str,
    keys: Sequence[str],
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
) -> None:
    """`ladder` is as it was read before the fit.

    This is plain SQL because `bulk_update` takes a hundred times as long, all under the lock.
    """
    assignments = ", ".join(f"{column} = %s" for column in columns)
    conditions = " AND ".join(f"{key} = %s" for key in (*keys, "ladder_id"))
    sql = f"UPDATE {table} SET {assignments} WHERE {conditions}"
    values = [(*row[len(keys) :], *row[: len(keys)], ladder.pk) for row in rows]
    # Neither a later fit nor the start of the final has overtaken this one.
    current = ladder.row.filter(fitted_revision__lte=ladder.revision, final_from=ladder.final_from)
    for start in range(0, len(rows), ROWS_AT_ONCE):
        batch = values[start : start + ROWS_AT_ONCE]
        with transaction.atomic(), connection.cursor() as cursor:
            if current.select_for_update(no_key=True).values_list("pk"):
                cursor.executemany(sql, batch)  # type: ignore[arg-type]
