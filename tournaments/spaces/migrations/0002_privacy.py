from django.db import migrations, models

import tournaments.spaces.models.space


class Migration(migrations.Migration):
    dependencies = [
        ("spaces", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="space",
            name="alias_key",
            field=models.CharField(
                default=tournaments.spaces.models.space.new_alias_key, editable=False, max_length=32
            ),
        ),
        migrations.AddField(
            model_name="space",
            name="members_see",
            field=models.CharField(
                choices=[
                    ("names", "Names and results"),
                    ("aliases", "Results, with aliases in place of names"),
                    ("own", "No results, and aliases in place of names"),
                ],
                default="names",
                max_length=10,
                verbose_name="what members see of each other",
            ),
        ),
        migrations.AddField(
            model_name="space",
            name="watch_code",
            field=models.CharField(
                default="",
                editable=False,
                help_text="Of its watch link, if it has one.",
                max_length=32,
            ),
        ),
    ]
