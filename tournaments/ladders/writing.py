"""Storing what a fit found, without making new results wait."""

from collections.abc import Sequence

from django.db import connection, transaction

from tournaments.ladders.models import Ladder, Rating

ROWS_AT_ONCE = 500


def update_ratings(
    ladder: Ladder, key: str, columns: Sequence[str], rows: Sequence[Sequence[object]]
) -> None:
    """Write columns of ratings. Each row is a key, then its values.

    `ladder` is as it was read before the fit. This is plain SQL because `bulk_update` takes a
    hundred times as long, all under the lock.
    """
    assignments = ", ".join(f"{column} = %s" for column in columns)
    sql = f"UPDATE {Rating._meta.db_table} SET {assignments} WHERE {key} = %s AND ladder_id = %s"
    # Neither a later fit nor the start of the final has overtaken this one.
    current = ladder.row.filter(fitted_revision__lte=ladder.revision, final_from=ladder.final_from)
    for start in range(0, len(rows), ROWS_AT_ONCE):
        batch = [(*row[1:], row[0], ladder.pk) for row in rows[start : start + ROWS_AT_ONCE]]
        with transaction.atomic(), connection.cursor() as cursor:
            if current.select_for_update(no_key=True).values_list("pk"):
                cursor.executemany(sql, batch)  # type: ignore[arg-type]
