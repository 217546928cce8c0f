from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("matches", "0006_spaces"), ("submissions", "0008_timing")]

    operations = [
        migrations.AddField(
            model_name="match",
            name="expected_seconds",
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="match",
            name="payer",
            field=models.BigIntegerField(
                editable=False,
                help_text="The id of the bots' owner whose turn it is, if any.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="released_at",
            field=models.DateTimeField(editable=False, help_text="When its turn came.", null=True),
        ),
        # The default is Python's alone. Adding the column with it would rewrite every row.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model_name="match",
                    name="released_at",
                    field=models.DateTimeField(
                        default=timezone.now,
                        editable=False,
                        help_text="When its turn came.",
                        null=True,
                    ),
                )
            ]
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("finished_at", None)),
                fields=["status", "released_at", "space", "queue", "id"],
                name="match_turns",
            ),
        ),
    ]
