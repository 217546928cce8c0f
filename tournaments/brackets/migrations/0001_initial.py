import django.core.validators
import django.db.models.functions.datetime
from django.db import migrations, models

import tournaments.brackets.models.tournament
import tournaments.submissions.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Admission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "automatic",
                    models.BooleanField(
                        default=False,
                        help_text="Their latest bot plays, unless they enter one themselves.",
                    ),
                ),
                (
                    "extension",
                    models.DateTimeField(help_text="Their own, later deadline.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Advance",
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
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.PositiveIntegerField(help_text="In the seeding by hand.", null=True),
                ),
                ("seed", models.PositiveSmallIntegerField(null=True)),
                ("uploaded_at", models.DateTimeField(null=True)),
                (
                    "withdrawn_in",
                    models.PositiveSmallIntegerField(help_text="The round in progress.", null=True),
                ),
                ("disqualified_in", models.PositiveSmallIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("effects", models.JSONField(default=list, help_text="Sentences, for staff only.")),
                (
                    "public_round",
                    models.PositiveSmallIntegerField(
                        help_text="The text is public along with this round; with none, never.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=40)),
                ("round", models.PositiveSmallIntegerField()),
                ("data", models.JSONField(help_text="An engine.formats.Table, with its result.")),
                ("to_play", models.BooleanField(help_text="For the first time, or as a replay.")),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Tournament",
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
                        error_messages={"unique": "A tournament with that address already exists."},
                        unique=True,
                        verbose_name="address",
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("description", models.TextField(blank=True, max_length=2000)),
                (
                    "format",
                    models.CharField(
                        choices=[
                            ("single-elimination", "Single elimination"),
                            ("double-elimination", "Double elimination"),
                            ("round-robin", "Round robin"),
                            ("swiss", "Swiss"),
                            ("gauntlet", "Gauntlet"),
                        ],
                        default="single-elimination",
                        max_length=20,
                    ),
                ),
                (
                    "table_size",
                    models.PositiveSmallIntegerField(default=2, verbose_name="seats at a table"),
                ),
                ("rounds", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("repeats", models.PositiveSmallIntegerField(default=1)),
                (
                    "ranking",
                    models.CharField(
                        choices=[("score", "Mean game score"), ("points", "Match points")],
                        default="score",
                        max_length=10,
                        verbose_name="rank by",
                    ),
                ),
                ("qualifiers", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("groups", models.PositiveSmallIntegerField(default=1)),
                (
                    "knockout",
                    models.CharField(
                        choices=[
                            ("single-elimination", "Single elimination"),
                            ("double-elimination", "Double elimination"),
                        ],
                        default="single-elimination",
                        max_length=20,
                    ),
                ),
                ("advance", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "third_place",
                    models.BooleanField(default=False, verbose_name="play for third place"),
                ),
                ("house_bots", models.JSONField(blank=True, default=list)),
                (
                    "seeding",
                    models.CharField(
                        choices=[("elo", "By Elo"), ("random", "At random"), ("hand", "By hand")],
                        default="elo",
                        max_length=10,
                    ),
                ),
                (
                    "entry",
                    models.CharField(
                        choices=[
                            ("open", "Any player"),
                            ("invitation", "Those with the invitation link"),
                        ],
                        default="open",
                        max_length=10,
                        verbose_name="who may enter",
                    ),
                ),
                (
                    "invitation",
                    models.CharField(
                        default=tournaments.brackets.models.tournament.new_invitation,
                        editable=False,
                        max_length=30,
                    ),
                ),
                (
                    "entries_per_player",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("rated", models.BooleanField(default=False, verbose_name="count towards Elo")),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                (
                    "deadline",
                    models.DateTimeField(blank=True, null=True, verbose_name="entry deadline"),
                ),
                ("starts_at", models.DateTimeField(blank=True, null=True, verbose_name="start")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Not started"),
                            ("starting", "Starting"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("problem", models.TextField(blank=True, help_text="Why it could not start.")),
                (
                    "closed_at",
                    models.DateTimeField(help_text="When its start was called for.", null=True),
                ),
                ("started_at", models.DateTimeField(null=True)),
                ("seed", models.CharField(blank=True, editable=False, max_length=64)),
                ("house_versions", models.JSONField(default=list, editable=False)),
                (
                    "round",
                    models.PositiveSmallIntegerField(default=1, help_text="The round in progress."),
                ),
                (
                    "shown_round",
                    models.PositiveSmallIntegerField(
                        help_text="Later ones are held back.", null=True
                    ),
                ),
                ("needs_plan", models.BooleanField(default=False, editable=False)),
                ("revision", models.PositiveBigIntegerField(default=0, editable=False)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
