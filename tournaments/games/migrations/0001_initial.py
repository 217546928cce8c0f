import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="KnownGame",
            fields=[
                ("slug", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("title", models.TextField()),
                ("table_sizes", models.JSONField(default=list)),
                ("installed", models.BooleanField(default=True)),
                ("retired", models.BooleanField(default=False)),
                (
                    "digest",
                    models.CharField(help_text="A worker must have the same.", max_length=64),
                ),
                (
                    "edition",
                    models.PositiveSmallIntegerField(
                        default=1, help_text="The one that is installed."
                    ),
                ),
                (
                    "revised_at",
                    models.DateTimeField(
                        help_text="When its files changed, but not play.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PageFailure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", models.TextField()),
                ("error", models.TextField()),
                ("failed_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "digest",
                    models.CharField(help_text="Of the last files that played so.", max_length=64),
                ),
                ("samples", models.JSONField(help_text="See samples.py.")),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="editions",
                        to="games.knowngame",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("game", "number"), name="one_per_edition")
                ],
            },
        ),
    ]
