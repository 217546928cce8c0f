from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("brackets", "0007_classes_from_the_log"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="game_edition",
            field=models.PositiveSmallIntegerField(default=1, editable=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="game",
            field=models.CharField(max_length=40),
        ),
    ]
