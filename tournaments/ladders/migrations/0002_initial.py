import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("ladders", "0001_initial"),
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RatedMatch",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="rated",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
                ("counted", models.BooleanField(help_text="It is in the tallies.")),
                (
                    "stale",
                    models.BooleanField(
                        default=False, help_text="A correction may have changed that."
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "rated matches",
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("elo", models.FloatField(default=1500.0)),
                (
                    "error",
                    models.FloatField(
                        default=350.0, help_text="Standard error, against the field."
                    ),
                ),
                ("margin", models.FloatField(default=685.9874, help_text="Half the 95% interval.")),
                (
                    "vague",
                    models.BooleanField(default=True, help_text="The last fit could not place it."),
                ),
                (
                    "owed",
                    models.PositiveIntegerField(
                        default=0, help_text="Fresh matches before it is ranked."
                    ),
                ),
                ("matches", models.PositiveIntegerField(default=0)),
                ("games", models.PositiveIntegerField(default=0)),
                ("faulted_games", models.PositiveIntegerField(default=0)),
                (
                    "pace",
                    models.FloatField(
                        default=0, help_text="Worker seconds that it took in its last match."
                    ),
                ),
                ("faulty_streak", models.PositiveIntegerField(default=0)),
                ("disqualified", models.BooleanField(default=False)),
                ("above", models.BigIntegerField(editable=False, null=True)),
                ("gap_error", models.FloatField(default=0, editable=False)),
                (
                    "entered",
                    models.BooleanField(default=False, help_text="It is its bot's version here."),
                ),
                ("chance_better", models.FloatField(blank=True, null=True)),
                ("noted_matches", models.PositiveIntegerField(default=0, editable=False)),
                ("noted_elo", models.FloatField(default=1500.0, editable=False)),
                ("noted_at", models.DateTimeField(editable=False, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="RatingChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("before", models.FloatField()),
                ("after", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(help_text="Of the version.")),
                ("at", models.DateTimeField()),
                ("elo", models.FloatField()),
                ("margin", models.FloatField()),
                ("ranked", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Void",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(help_text="Everyone can read it.", max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
