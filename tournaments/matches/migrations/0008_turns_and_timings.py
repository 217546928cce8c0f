from typing import Any

from django.db import migrations, models

USUAL_START_SECONDS = 0.02


def release_unfinished_matches(apps: Any, schema_editor: Any) -> None:
    unfinished = apps.get_model("matches", "Match")._base_manager.filter(finished_at=None)
    unfinished.update(released_at=models.F("created_at"))


def time_versions_by_their_last_match(apps: Any, schema_editor: Any) -> None:
    """Their checks were not timed."""
    versions = apps.get_model("submissions", "Version")._base_manager
    seats = apps.get_model("matches", "Seat")._base_manager
    for pk in list(versions.filter(status__in=["active", "retired"]).values_list("pk", flat=True)):
        played = seats.filter(version=pk, seconds__gt=0).order_by("-match_id")
        terms = ["match__tally", "match__decisions", "match__move_ms", "match__reserve_ms"]
        seconds, tally, decisions, move_ms, reserve_ms = (
            played.values_list("seconds", *terms).first() or [None] * 5
        )
        if tally and decisions:
            table_size = len(tally["points"])
            moves = decisions / table_size / tally["games"]
            timing = {
                "start": USUAL_START_SECONDS,
                "move": max(seconds - table_size * USUAL_START_SECONDS, 0) / moves / tally["games"],
                "allowed": (move_ms + reserve_ms / moves) / 1000,
                "moves": moves,
                "table_size": table_size,
            }
            versions.filter(pk=pk).update(timing=timing)


class Migration(migrations.Migration):
    dependencies = [("matches", "0007_turns")]

    operations = [
        migrations.RunPython(release_unfinished_matches, migrations.RunPython.noop),
        migrations.RunPython(time_versions_by_their_last_match, migrations.RunPython.noop),
    ]
