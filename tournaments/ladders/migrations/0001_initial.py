import django.core.validators
import django.db.models.functions.datetime
from django.db import migrations, models

import tournaments.submissions.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Disqualification",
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
        ),
        migrations.CreateModel(
            name="Ladder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "game",
                    models.CharField(
                        choices=tournaments.submissions.models.game_choices, max_length=40
                    ),
                ),
                (
                    "deals",
                    models.PositiveIntegerField(
                        default=25,
                        help_text="Each bot plays every deal from every seat.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="deals",
                    ),
                ),
                (
                    "move_ms",
                    models.PositiveIntegerField(
                        default=20,
                        help_text="Milliseconds of CPU time.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="time a move",
                    ),
                ),
                (
                    "reserve_ms",
                    models.PositiveIntegerField(
                        default=500,
                        help_text="Milliseconds, for longer moves.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(600000),
                        ],
                        verbose_name="reserve a game",
                    ),
                ),
                (
                    "memory_mb",
                    models.PositiveIntegerField(
                        default=512,
                        help_text="Megabytes a bot.",
                        validators=[
                            django.core.validators.MinValueValidator(64),
                            django.core.validators.MaxValueValidator(8192),
                        ],
                        verbose_name="memory",
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        help_text="Its name in addresses and commands, such as spring-league.",
                        unique=True,
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True,
                        help_text="If empty, its game and table size name it.",
                        max_length=60,
                    ),
                ),
                (
                    "table_size",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (2, "2 seats"),
                            (3, "3 seats"),
                            (4, "4 seats"),
                            (5, "5 seats"),
                            (6, "6 seats"),
                        ],
                        default=2,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closing", "Closing"),
                            ("closed", "Closed"),
                        ],
                        default="open",
                        editable=False,
                        max_length=10,
                    ),
                ),
                ("final_from", models.PositiveBigIntegerField(default=0, editable=False)),
                ("final_matches", models.PositiveIntegerField(default=0, editable=False)),
                ("final_played", models.PositiveIntegerField(default=0, editable=False)),
                ("closed_at", models.DateTimeField(editable=False, null=True)),
                ("revision", models.PositiveBigIntegerField(default=1, editable=False)),
                ("settled_revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("idle_revision", models.PositiveBigIntegerField(default=0, editable=False)),
                (
                    "settle_after",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(), editable=False
                    ),
                ),
                ("roster", models.CharField(default="", editable=False, max_length=100)),
            ],
            options={
                "ordering": ["game", "table_size", "slug"],
            },
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("games", models.BigIntegerField(default=0)),
                ("points", models.BigIntegerField(default=0)),
                ("measured_games", models.BigIntegerField(default=0)),
                ("noise", models.BigIntegerField(default=0)),
            ],
        ),
    ]
