"""The OpenAPI document files schemas by name, so a second of one name replaces the first."""

from collections import defaultdict

from ninja.openapi.schema import OpenAPISchema

from tournaments.api import api


def test_no_two_schemas_share_a_name(monkeypatch):
    by_name, add = defaultdict(list), OpenAPISchema.add_schema_definitions

    def note(document, definitions):
        for name, definition in definitions.items():
            if definition not in by_name[name]:
                by_name[name].append(definition)
        add(document, definitions)

    monkeypatch.setattr(OpenAPISchema, "add_schema_definitions", note)
    api.get_openapi_schema()
    assert len(by_name) > 50
    assert [name for name, definitions in by_name.items() if len(definitions) > 1] == []


def test_each_kind_of_disqualification_has_its_own_body():
    document = api.get_openapi_schema()

    def fields(route):
        body = document["paths"][f"/api/v1/{route}"]["post"]["requestBody"]
        name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        return set(document["components"]["schemas"][name]["properties"])

    assert fields("disqualifications") == {"player", "game", "bot", "reason"}
    assert fields("tournaments/{slug}/disqualify") == {"bot", "reason", "preview"}
