from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0004_points"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="anchor",
            field=models.CharField(
                default="greedy",
                editable=False,
                help_text="The house bot that fixes its scale.",
                max_length=40,
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="ladder",
            name="game_edition",
            field=models.PositiveSmallIntegerField(default=1, editable=False),
        ),
        migrations.AlterField(
            model_name="ladder",
            name="game",
            field=models.CharField(max_length=40),
        ),
    ]
