"""`arena verify` on a download, as it is and after each kind of tampering."""

import json

import pytest
from typer.testing import CliRunner

from engine.proof import seed_hash, verify_tournament
from tests.tournaments.brackets.playing import by_luck, download, run
from tournaments.cli import app
from tournaments.players.models import Player


def where(lines, type):
    return [index for index, line in enumerate(lines) if line.get("type") == type]


def other_seed(lines):
    lines[0]["seed"] = "00" * 32


def other_seed_and_hash(lines):
    lines[0] |= {"seed": "00" * 32, "seed_hash": seed_hash("00" * 32)}


def missing_game(lines):
    del lines[where(lines, None)[0]]


def doubled_game(lines):
    first, second, *_ = where(lines, None)
    lines[second] = lines[first]


def swapped_deals(lines):
    first, _, third, *_ = where(lines, None)
    lines[first]["deal"], lines[third]["deal"] = 1, 0


def game_of_another_match(lines):
    first, last = where(lines, None)[0], where(lines, None)[-1]
    lines[first] = lines[last] | {key: lines[first][key] for key in ("deal", "leg", "bots")}


def swapped_bots(lines):
    lines[where(lines, None)[0]]["bots"].reverse()


def other_ranks(lines):
    lines[where(lines, None)[0]]["ranks"] = [2, 2]


def invented_fault(lines):
    lines[where(lines, None)[0]]["faults"] = [{"seat": 0, "kind": "timeout", "at": 0}]


def other_scores(lines):
    lines[where(lines, "match")[0]]["scores"] = [0.9, 0.1]


def missing_match(lines):
    first, second, *_ = where(lines, "match")
    del lines[first:second]


def other_pairing(lines):
    one, other = lines[where(lines, "pairing")[-1]]["new"]
    one["entrants"][0], other["entrants"][0] = other["entrants"][0], one["entrants"][0]


def other_champion(lines):
    first, *_, last = lines[-1]["standings"]
    first["bot"], last["bot"] = last["bot"], first["bot"]


def cut_short(lines):
    del lines[where(lines, "pairing")[-1] :]


def impossible_set_up(lines):
    lines[0]["setup"]["table_size"] = 99


def unknown_line(lines):
    lines.insert(1, {"type": "note"})


TAMPERING = {
    other_seed: "hash that the file states",
    other_seed_and_hash: "not what the seed gives|belong to",
    missing_game: "lacks a right game for deal 0, leg 0",
    doubled_game: "twice",
    swapped_deals: "not what the seed gives",
    game_of_another_match: "not what the seed gives",
    swapped_bots: "belong to",
    other_ranks: "The rules give the ranks",
    invented_fault: "not the referee's move",
    other_scores: "give the scores",
    missing_match: "other tables",
    other_pairing: "other tables in round 2",
    other_champion: "other standings",
    cut_short: "before the standings",
    impossible_set_up: "seats at a table",
    unknown_line: "not part of a tournament",
}


@pytest.fixture
def tournament(started):
    return run(started(4, format="swiss", deals=2), by_luck)


def test_every_kind_of_tampering_is_caught_and_named(tournament, client):
    true_lines = download(client, tournament)
    for tamper, words in TAMPERING.items():
        tamper(lines := [json.loads(line) for line in true_lines])
        reasons = [bad.reason for bad in verify_tournament(map(json.dumps, lines)).bad]
        assert reasons, tamper
        assert any(part in reasons[0] for part in words.split("|")), (tamper, reasons)


def test_a_download_verifies_after_a_player_is_renamed(tournament, client):
    Player.objects.filter(username="a").update(username="renamed")
    lines = download(client, tournament)
    assert verify_tournament(lines).bad == []
    assert '"a/bot"' not in "".join(lines)


def test_the_command_checks_a_download_against_the_hash_noted_at_the_start(
    tournament, client, tmp_path
):
    packed, saved = tmp_path / "cup.jsonl.gz", tmp_path / "cup.jsonl"
    packed.write_bytes(client.get("/tournaments/cup/tournament.jsonl.gz").getvalue())
    saved.write_text("\r\n".join(["", *download(client, tournament)]), encoding="utf-8-sig")

    def verify(file, *options):
        return CliRunner().invoke(app, ["verify", str(file), *options])

    for file in (packed, saved):
        result = verify(file, "--json", "--hash", tournament.seed_hash)
        assert result.exit_code == 0
        assert (json.loads(result.stdout)["ok"], json.loads(result.stdout)["bad"]) == (16, [])
    assert tournament.seed_hash in verify(packed).stdout
    wrong = verify(packed, "--hash", "0" * 64)
    assert (wrong.exit_code, "noted at the start" in wrong.stdout) == (1, True)
