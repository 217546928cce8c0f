from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0004_job_memory"),
    ]

    operations = [
        migrations.AddField(
            model_name="match",
            name="game_edition",
            field=models.PositiveSmallIntegerField(default=1, editable=False),
        ),
        migrations.AlterField(
            model_name="match",
            name="game",
            field=models.CharField(max_length=40),
        ),
    ]
