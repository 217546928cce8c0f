from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("ladders", "0005_game_editions")]

    operations = [
        migrations.RenameField("rating", "vague", "imprecise"),
        migrations.RenameField("rating", "owed", "matches_to_confirm"),
        migrations.RenameField("ladder", "settled_revision", "fitted_revision"),
        migrations.RenameField("ladder", "settle_after", "fit_after"),
    ]
