"""The local commands with nothing that only Linux has."""

import json
import os
import shutil

from .laptop import on_laptop

GAME = "cheeky-monkey"


def test_an_author_gets_from_a_new_bot_to_a_verdict(tmp_path):
    def arena(*words):
        result = on_laptop(tmp_path, *words)
        assert result.returncode == 0, result.stderr
        return result.stdout

    arena("new", "my 猿", "--game", GAME)
    bots = ["my 猿", "house:greedy", "--no-sandbox"]
    assert r"my \u733f" in arena("play", GAME, *bots, "--deals", 2, "--record", "games.jsonl")
    assert "4 right" in arena("verify", "games.jsonl")
    assert "4 games" in arena("view", "games.jsonl", "--output", "games.html")
    rerun = json.loads(arena("rerun", "games.jsonl", "my 猿", "--no-sandbox", "--json"))
    assert (rerun["changed"], rerun["fault"]) == (0, 0)
    assert rerun["same"] > 0
    compared = json.loads(arena("compare", GAME, *bots, "--max-deals", 2, "--json"))
    assert (compared["deals"], [bot["faults"] for bot in compared["bots"]]) == (2, [{}, {}])


def test_a_compiled_bot_is_built_with_the_authors_tools_or_told_what_is_lacking(tmp_path):
    on_laptop(tmp_path, "new", "bot", "--game", GAME, "--lang", "c")
    play = ["play", GAME, "bot", "house:random", "--deals", 1, "--no-sandbox", "--json"]
    assert "Git Bash" in on_laptop(tmp_path, *play).stderr

    (tmp_path / "site/sh").symlink_to(shutil.which("sh"))
    assert "so that gcc is on the PATH" in on_laptop(tmp_path, *play).stderr

    played = on_laptop(tmp_path, *play, PATH=os.environ["PATH"])
    assert json.loads(played.stdout)["bots"][0]["faults"] == {}
