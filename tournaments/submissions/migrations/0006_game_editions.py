from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("submissions", "0005_unretiring"),
    ]

    operations = [
        migrations.AlterField(
            model_name="bot",
            name="game",
            field=models.CharField(max_length=40),
        ),
    ]
