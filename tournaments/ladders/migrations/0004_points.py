from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ladders", "0003_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="ladder",
            name="stretch",
            field=models.FloatField(editable=False, null=True),
        ),
        migrations.AlterField(
            model_name="pair",
            name="noise",
            field=models.FloatField(default=0),
        ),
        migrations.AlterField(
            model_name="pair",
            name="points",
            field=models.FloatField(default=0),
        ),
    ]
