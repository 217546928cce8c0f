import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tournaments.matches.models


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0015_marking"),
        ("matches", "0009_luck"),
        ("submissions", "0011_reference_bots"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="BandCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "band",
                    models.PositiveSmallIntegerField(
                        help_text="The position of the one reached.", null=True
                    ),
                ),
                (
                    "findings",
                    models.JSONField(default=list, help_text="An Evidence for each band."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "seed",
                    models.CharField(
                        default=tournaments.matches.models.new_seed,
                        help_text="Not the marking's.",
                        max_length=64,
                    ),
                ),
                ("stored_terms", models.JSONField()),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="band_checks",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="brackets.tournament",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="submissions.version",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="CheckBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "rival",
                    models.PositiveSmallIntegerField(
                        help_text="An index into the tournament's rivals."
                    ),
                ),
                (
                    "first_deal",
                    models.PositiveIntegerField(
                        help_text="How many came before, against that rival."
                    ),
                ),
                (
                    "scores",
                    models.JSONField(help_text="Of each deal, with luck taken out.", null=True),
                ),
                (
                    "band_check",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="brackets.bandcheck",
                    ),
                ),
                (
                    "match",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="check_batch",
                        to="matches.match",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "check batches",
                "ordering": ["pk"],
            },
        ),
    ]
