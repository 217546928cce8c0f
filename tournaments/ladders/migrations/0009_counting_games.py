from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ladders", "0008_spaces")]

    operations = [
        migrations.DeleteModel(name="WorkerTime"),
        migrations.RenameField("ladder", "final_matches", "final_games"),
        migrations.RenameField("rating", "matches_to_confirm", "games_to_confirm"),
        migrations.AlterField(
            model_name="rating",
            name="games_to_confirm",
            field=models.PositiveIntegerField(
                default=0, help_text="Fresh games before it is ranked."
            ),
        ),
        migrations.AlterField(
            model_name="rating",
            name="pace",
            field=models.FloatField(default=0, help_text="Worker seconds that it takes in a game."),
        ),
        migrations.AddField("rating", "spell_games", models.PositiveIntegerField(default=0)),
        migrations.AddField("rating", "spell_faults", models.PositiveIntegerField(default=0)),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                condition=models.Q(
                    ("disqualified", False),
                    ("entered", True),
                    ("imprecise", True),
                    ("paused_by", None),
                ),
                fields=["ladder"],
                name="awaiting_a_rank",
            ),
        ),
    ]
