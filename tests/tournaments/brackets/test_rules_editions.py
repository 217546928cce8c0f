"""A tournament keeps the ranking rules that it started under.

The files in released_downloads/ were made by the first release, and must never be made anew.
"""

import gzip
import json
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps

from engine.proof import verify_tournament
from tests.tournaments.brackets.playing import download, run
from tournaments.brackets.models import Tournament
from tournaments.brackets.setup.setting_up import create_from_values

RELEASED = sorted((Path(__file__).parent / "released_downloads").glob("*.jsonl.gz"))


def lines_of(file):
    return [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]


def reasons(lines):
    return [bad.reason for bad in verify_tournament(map(json.dumps, lines)).bad]


@pytest.mark.parametrize("file", RELEASED, ids=lambda file: file.name)
def test_a_download_of_the_first_release_verifies_by_its_own_rules_alone(file):
    lines = lines_of(file)
    assert reasons(lines) == []
    lines[0]["format"] = 2
    assert reasons(lines) == ["The results give other standings."]


def test_a_download_of_a_later_release_says_so():
    lines = lines_of(RELEASED[0])
    lines[0]["format"] = 3
    assert "Get the arena's own version" in reasons(lines)[0]


def test_an_upgrade_leaves_the_first_rules_to_those_that_have_started(started, staff):
    running = started(2)
    coming = create_from_values({"name": "Later", "game": running.game}, [], staff)
    migration = import_module("tournaments.brackets.migrations.0005_ranking_rules")
    migration.keep_the_first_rules(apps, None)
    assert dict(Tournament.objects.values_list("pk", "rules")) == {running.pk: 1, coming.pk: 2}


@pytest.mark.parametrize(("rules", "ranks"), [(1, [1, 1, 3, 3]), (2, [2, 2, 3, 3])])
def test_a_tournament_in_play_ends_and_verifies_by_its_rules(
    started, post, shown, client, rules, ranks
):
    tournament = run(started(4), rounds=1)
    Tournament.objects.update(rules=rules)
    for finalist in ("a/bot", "b/bot"):
        post("withdraw", bot=finalist)
    assert run(tournament).status == "finished"
    assert [row["rank"] for row in shown()["standings"]] == ranks
    lines = download(client, tournament)
    assert (json.loads(lines[0])["format"], verify_tournament(lines).bad) == (rules, [])
