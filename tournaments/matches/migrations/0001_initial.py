import django.core.validators
import django.db.models.deletion
import django.db.models.functions.datetime
import django.db.models.manager
from django.db import migrations, models

import tournaments.matches.models
import tournaments.submissions.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("brackets", "0001_initial"),
        ("ladders", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("queue", models.CharField(max_length=20)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("parked", "Parked"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True, help_text="Why the last attempt failed.")),
                ("lease", models.UUIDField(editable=False, null=True)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_default=django.db.models.functions.datetime.Now(),
                        help_text="When a running job's lease ends, or a waiting job's message is overdue.",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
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
                    "held",
                    models.BooleanField(
                        default=False, help_text="Its tournament has yet to reveal it."
                    ),
                ),
                (
                    "seed",
                    models.CharField(
                        default=tournaments.matches.models.new_seed, editable=False, max_length=64
                    ),
                ),
                ("tally", models.JSONField(editable=False, null=True)),
                ("decisions", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                (
                    "ladder",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="matches",
                        to="ladders.ladder",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="brackets.tournament",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "matches",
                "abstract": False,
            },
            managers=[
                ("with_held", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "score",
                    models.FloatField(
                        blank=True, help_text="Mean share of rivals beaten.", null=True
                    ),
                ),
                (
                    "faults",
                    models.JSONField(blank=True, default=dict, help_text="How many of each kind."),
                ),
                ("forfeits", models.PositiveIntegerField(default=0)),
                (
                    "seconds",
                    models.FloatField(default=0, help_text="The worker time that it used."),
                ),
                (
                    "logged",
                    models.BooleanField(default=False, help_text="It had a log, kept or not."),
                ),
            ],
            options={
                "ordering": ["number"],
            },
            managers=[
                ("with_held", django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name="Records",
            fields=[
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="records",
                        serialize=False,
                        to="matches.match",
                    ),
                ),
                ("packed", models.BinaryField(default=b"")),
            ],
        ),
        migrations.CreateModel(
            name="SeatLog",
            fields=[
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="log",
                        serialize=False,
                        to="matches.seat",
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("faults", models.JSONField(default=list, help_text="Each with its explanation.")),
                (
                    "moves",
                    models.BinaryField(
                        default=b"", help_text="Notes, times and log text, by move."
                    ),
                ),
            ],
        ),
    ]
