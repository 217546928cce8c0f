"""What migrations share. Released ones call it, so what it does must never change."""

from django.db import migrations, models

from tournaments.spaces.current import current_space_id
from tournaments.spaces.models.space import FIRST_SPACE_ID


def add_space(model_name: str) -> migrations.SeparateDatabaseAndState:
    """Add the column of `OfASpace`, and give the rows that exist to the first space."""

    def add(default: object) -> list[migrations.operations.base.Operation]:
        field: models.ForeignKey[object, object] = models.ForeignKey(
            "spaces.space", models.PROTECT, default=default, editable=False, related_name="+"
        )
        return [migrations.AddField(model_name, "space", field)]

    return migrations.SeparateDatabaseAndState(add(FIRST_SPACE_ID), add(current_space_id))
