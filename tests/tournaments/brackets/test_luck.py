"""Tournaments that rank by adjusted score, played by real bots, and their verification."""

import csv
import io
import json

import pytest
from django.core.exceptions import ValidationError
from typer.testing import CliRunner

from engine.luck import meter
from engine.luck.evaluator import Evaluator
from engine.proof import verify_tournament
from tests.engine.luck.dice import add_dice
from tests.engine.luck.dice_matches import BANKS_AT
from tests.support.cast import active_version
from tests.tournaments.brackets.playing import advance_all, download, run, waiting
from tests.tournaments.ladders.driving import words
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.brackets.tasks import play_tournament_match
from tournaments.cli import app
from tournaments.players.accounts import house_player
from tournaments.players.models import Player

pytestmark = pytest.mark.sqlite_only

TERMS = {"name": "Cup", "game": "dice", "ranking": "adjusted", "deals": 6, "move_ms": 5000}


@pytest.fixture
def run_cup(add_game, staff, repeatable_seed):
    add_dice(add_game)

    def run_cup(entrants, **values):
        bots = [
            active_version(Player.objects.create_user(f"at{n}"), code=BANKS_AT % n, game="dice").bot
            for n in (7, 16, 11)[:entrants]
        ]
        start(cup := create_from_values(TERMS | values, list(map(str, bots)), staff), staff)
        advance_all()
        while matches := waiting(cup):
            for match in matches:
                play_tournament_match(match.pk)
            advance_all()
        return cup

    return run_cup


def sheet(client, name):
    text = client.get(f"/tournaments/cup/{name}.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_page_api_and_exports_agree_on_a_round_robin_of_three_seats(run_cup, client, shown):
    cup = run_cup(3, format="round-robin", table_size=3)
    standings, (fixture,) = shown()["standings"], shown()["matches"]
    seats = {s["bot"]: s for s in client.get(f"/api/v1/matches/{fixture['id']}").json()["seats"]}
    assert standings == sorted(standings, key=lambda row: -row["adjusted"])
    assert [row["points"] for row in standings] == [1, 0.5, 0]

    page, results = words(client.get(cup.get_absolute_url())), sheet(client, "results")
    for row, exported in zip(standings, sheet(client, "standings"), strict=True):
        seat, at = seats[row["bot"]], fixture["bots"].index(row["bot"])
        scores = pytest.approx((seat["score"], seat["adjusted"]))
        assert seat["score"] != seat["adjusted"]
        assert (row["score"], row["adjusted"]) == scores
        assert (fixture["scores"][at], fixture["adjusted"][at]) == scores
        for cells in exported, results[at]:
            assert (float(cells["score"]), float(cells["adjusted"])) == scores
        assert row["adjusted_low"] < row["adjusted"] < row["adjusted_high"]
        assert f"{row['score']:.1%} {row['adjusted']:.1%}" in page
    verdict = verify_tournament(download(client, cup))
    assert (verdict.bad, verdict.unchecked) == ([], {})


def test_the_knockout_after_an_adjusted_league_is_won_by_games_won(run_cup, client, shown):
    cup = run_cup(2, format="round-robin", qualifiers=2)
    league, final = shown()["matches"]
    assert league["adjusted"] != league["scores"]
    assert final["adjusted"] is None
    assert (
        shown()["standings"][0]["bot"] == max(zip(final["scores"], final["bots"], strict=True))[1]
    )
    lines = download(client, cup)
    assert ["luck" in json.loads(line) for line in lines if '"match"' in line] == [True, False]
    assert verify_tournament(lines).bad == []


def test_verify_allows_for_rounding_catches_other_luck_and_says_what_it_cannot_check(
    run_cup, client, monkeypatch, tmp_path
):
    active_version(house_player(), "random", code=BANKS_AT % 9, game="dice")
    true_lines = download(client, run_cup(2, format="gauntlet", house_bots=["random"]))

    def reasons(change):
        lines = list(map(json.loads, true_lines))
        change(next(line for line in lines if line.get("type") == "match"))
        return " ".join(bad.reason for bad in verify_tournament(map(json.dumps, lines)).bad)

    def set_last_game(units):
        return lambda match: match["luck"]["units"][-1].__setitem__(1, units)

    assert "deal 5, leg 1 is not what the evaluator measures" in reasons(set_last_game([400_000]))
    assert "more than any game can have" in reasons(set_last_game([10**400]))
    assert "a figure for each" in reasons(set_last_game([]))
    assert "other standings" in reasons(lambda match: match.pop("luck"))

    exact = Evaluator.luck
    monkeypatch.setattr(Evaluator, "luck", lambda *given: exact(*given) * (1 + 2e-5))
    assert reasons(lambda _: None) == ""

    monkeypatch.setattr(meter, "METHOD", meter.METHOD + 1)
    (file := tmp_path / "cup.jsonl").write_text("\n".join(true_lines))
    result = CliRunner().invoke(app, ["verify", str(file)])
    assert result.exit_code == 0
    assert "all right" not in result.stdout
    assert "Not checked: the luck in match" in result.stdout
    assert "another evaluator" in result.stdout
    assert "other standings" in reasons(set_last_game([400_000]))


def test_a_game_without_an_evaluator_cannot_rank_by_adjusted_score(add_game, staff):
    add_dice(add_game, fitted=False)
    with pytest.raises(ValidationError, match="no evaluator for 2 seats"):
        create_from_values(TERMS | {"format": "round-robin"}, [], staff)


def test_other_tournaments_keep_their_columns(started, client, shown):
    run(started(2, format="round-robin"))
    assert shown()["standings"][0]["adjusted"] is None
    assert "adjusted" not in sheet(client, "standings")[0] | sheet(client, "results")[0]
