"""A model can name another in a string, where import-linter does not see it."""

import tomllib
from pathlib import Path

from django.apps import apps

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())


def test_only_two_columns_of_a_match_point_to_a_later_app():
    contracts = PROJECT["tool"]["importlinter"]["contracts"]
    [layers] = (each["layers"] for each in contracts if each.get("containers") == ["tournaments"])
    height = {app: -at for at, layer in enumerate(layers) for app in layer.split(" | ")}
    upward = {
        str(field)
        for model in apps.get_models()
        for field in [*model._meta.fields, *model._meta.many_to_many]
        if field.is_relation
        and (own := model._meta.app_label) in height
        and (other := field.related_model._meta.app_label) in height.keys() - {own}
        and height[other] >= height[own]
    }
    assert upward == {"matches.Match.ladder", "matches.Match.tournament"}
