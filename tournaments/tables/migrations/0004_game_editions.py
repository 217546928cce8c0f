from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tables", "0003_job_memory"),
    ]

    operations = [
        migrations.AddField(
            model_name="table",
            name="ending",
            field=models.JSONField(
                editable=False, help_text="Its record, without names.", null=True
            ),
        ),
        migrations.AddField(
            model_name="table",
            name="game_edition",
            field=models.PositiveSmallIntegerField(default=1, editable=False),
        ),
        migrations.AlterField(
            model_name="table",
            name="game",
            field=models.CharField(max_length=40),
        ),
    ]
