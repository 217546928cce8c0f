from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("brackets", "0008_game_editions")]

    operations = [
        migrations.AlterField(
            "tournament",
            "seed",
            models.CharField(blank=True, db_column="seed", editable=False, max_length=64),
        ),
        migrations.RenameField("tournament", "seed", "secret_seed"),
        migrations.RenameModel("Table", "StoredTable"),
        migrations.AlterField(
            "storedtable",
            "data",
            models.JSONField(help_text="An engine.formats.TournamentTable, with its result."),
        ),
    ]
