"""Real bots play the manual's poker, where the one that wins most hands loses points."""

import json
import re
from collections import Counter

import pytest
from typer import Typer
from typer.testing import CliRunner

from engine.proof import verify_tournament
from engine.referee import final_ranks
from tests.support import poker
from tests.support.cast import active_version, ladder_match
from tests.support.examples import EXAMPLES
from tests.tournaments.brackets.playing import advance_all, download, waiting
from tests.tournaments.ladders.driving import board, words
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.brackets.tasks import play_tournament_match
from tournaments.cli.compare import compare
from tournaments.cli.play import play
from tournaments.cli.rerun import rerun
from tournaments.ladders.ledger import unrate_match
from tournaments.ladders.models import Ladder
from tournaments.ladders.tasks import play_ladder_match
from tournaments.matches.models import Match
from tournaments.players.models import Player

pytestmark = pytest.mark.sqlite_only

GAME = "small-poker"


@pytest.fixture(autouse=True)
def small_poker(add_game):
    return add_game(GAME, copy_of=EXAMPLES[GAME])


def enter(name, code):
    return active_version(Player.objects.create_user(name), code=code, game=GAME)


@pytest.fixture
def bold(db):
    return enter("bold", poker.BOLD)


@pytest.fixture
def wise(db):
    return enter("wise", poker.WISE)


@pytest.fixture
def run_cup(staff, client, repeatable_seed):
    """Plays a tournament, and gives the lines of its download, which must verify."""

    def run(versions, **values):
        values |= {"name": "Cup", "game": GAME}
        start(cup := create_from_values(values, [str(v.bot) for v in versions], staff), staff)
        advance_all()
        while matches := waiting(cup):
            for match in matches:
                play_tournament_match(match.pk)
            advance_all()
        lines = download(client, cup)
        assert verify_tournament(lines).bad == []
        return [json.loads(line) for line in lines]

    return run


def most_hands(match):
    wins = Counter(game.bots[final_ranks(game).index(1)] for game in match.records.read())
    (first, most), (_, fewer) = wins.most_common()
    return first if most > fewer else None


def test_on_a_ladder_folding_wisely_ranks_above_winning_most_hands(bold, wise, client):
    ladder = Ladder.objects.create(slug="poker", game=GAME, deals=200)
    match = ladder_match(ladder, bold, wise)
    Match.objects.filter(pk=match.pk).update(seed="00" * 32)
    play_ladder_match(match.pk)

    assert most_hands(match) == "bold/bot"
    assert list(board(ladder)) == [wise, bold]
    ratings = {rating.version: rating.elo for rating in ladder.ratings.all()}
    assert ratings[wise] - ratings[bold] > 35  # from a score of about 53%

    page = words(client.get(match.get_absolute_url()))
    assert re.search(r"Points a game.* wise/bot v1 5\d\.\d% 0\.\d\d .* bold/bot v1 4", page)
    assert "A square shows the points of wise/bot" in page
    expected = re.search(
        r"bold/bot.* (5\d\.\d)% (5\d\.\d)%", words(client.get(wise.bot.get_absolute_url()))
    )
    assert float(expected[1]) == pytest.approx(float(expected[2]), abs=0.2)

    unrate_match(Match.objects.get(pk=match.pk))
    assert not ladder.pairs.exists()


@pytest.mark.parametrize("format", ["single-elimination", "round-robin"])
def test_in_a_tournament_too(bold, wise, run_cup, format):
    lines = run_cup([bold, wise], format=format, deals=100)
    assert most_hands(Match.objects.get()) == "bold/bot"
    assert [row["bot"] for row in lines[-1]["standings"]] == ["wise/bot", "bold/bot"]


def test_equal_points_call_for_extra_deals(wise, run_cup):
    run_cup([wise, enter("twin", f"{poker.WISE}# again")], format="single-elimination", deals=2)
    assert Match.objects.get().deals == 22


def test_a_bot_that_crashes_comes_last_at_a_big_table(bold, wise, run_cup):
    lines = run_cup([enter("broken", "1 / 0"), bold, wise], format="swiss", table_size=3, deals=30)
    last = lines[-1]["standings"][-1]
    assert last["bot"] == "broken/bot"
    assert 0.2 < last["score"] < 0.4


def test_local_commands_count_points(tmp_path):
    app = Typer()
    app.command()(play)
    app.command()(compare)
    app.command()(rerun)
    (bold := tmp_path / "bold.py").write_text(poker.BOLD)
    (wise := tmp_path / "wise.py").write_text(poker.WISE)

    def run(command, *options):
        words = [command, GAME, str(wise), str(bold), "--seed", "x", *options]
        return CliRunner().invoke(app, words, catch_exceptions=False).stdout

    first, second = json.loads(run("play", "--deals", "100", "--json"))["bots"]
    assert first["points"] == -second["points"] > 0
    assert first["score"] == pytest.approx(0.5 + first["points"] / 12)
    record = str(tmp_path / "games.jsonl")
    assert "Points a game" in run("play", "--deals", "10", "--record", record)
    changes = CliRunner().invoke(app, ["rerun", record, str(bold), "--as", first["name"]]).stdout
    assert re.search(r"seat \d, points -1\n", changes)
    compared = json.loads(run("compare", "--cores", "1", "--json"))
    assert (compared["verdict"], compared["counts"]) == ("better", None)
