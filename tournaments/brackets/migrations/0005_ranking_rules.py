from typing import Any

from django.db import migrations, models


def keep_the_first_rules(apps: Any, schema_editor: Any) -> None:
    """A tournament is ranked to its end by the rules under which it started."""
    apps.get_model("brackets", "Tournament").objects.exclude(started_at=None).update(rules=1)


class Migration(migrations.Migration):
    dependencies = [("brackets", "0004_job_memory")]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="rules",
            field=models.PositiveSmallIntegerField(
                default=2,
                editable=False,
                help_text="The edition of the ranking rules: an engine.formats.Rules.",
            ),
        ),
        migrations.RunPython(keep_the_first_rules, migrations.RunPython.noop),
    ]
