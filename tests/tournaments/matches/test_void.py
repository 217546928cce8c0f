"""A void match says so wherever it is shown."""

import pytest
from typer.testing import CliRunner

from tests.support.cast import active_version, finish, ladder_match
from tournaments.brackets.running.results import void
from tournaments.cli import app
from tournaments.ladders import corrections
from tournaments.ladders.ledger import recount_some

TAG = ">void</span>"


@pytest.fixture
def match(ladder, owner, rival):
    active_version(owner)
    return finish(ladder_match(ladder, active_version(owner), active_version(rival)), 40)


@pytest.fixture
def shown(match, client):
    def shown():
        """Whether each place marks it, whether its page has an Elo change, and the reason."""
        bot = match.seats.first().bot.get_absolute_url()
        page = client.get(match.get_absolute_url()).text
        marks = {
            TAG in text
            for text in (
                page,
                *(client.get(each).text for each in ("/", "/matches/", bot, f"{bot}matches/")),
            )
        }
        one = client.get(f"/api/v1/matches/{match.pk}").json()
        assert one.pop("seconds_left") is None  # a list leaves it out
        assert client.get("/api/v1/matches").json()["items"] == [one]
        return marks | {one["void"]}, "Elo change" in page, one["void_reason"]

    return shown


def test_a_match_is_marked_from_its_voiding_until_that_is_undone(match, shown, staff):
    assert shown() == ({False}, True, None)
    correction = corrections.void_match(match, "A <b>power</b> cut", staff)
    assert shown() == ({True}, False, "An organiser voided it: “A <b>power</b> cut”")
    corrections.undo_void(correction)
    assert shown() == ({False}, True, None)


def test_a_disqualification_voids_the_bots_matches(match, shown, staff, ladder):
    corrections.disqualify(match.seats.last().bot, "Copied", staff)
    recount_some(ladder)
    assert shown() == ({True}, False, "A bot at its table is disqualified.")


def test_a_result_that_its_tournament_took_back_is_void(match, client):
    void(match)
    assert TAG in client.get(match.get_absolute_url()).text
    assert "tournament" in client.get(f"/api/v1/matches/{match.pk}").json()["void_reason"]


def test_the_command_marks_a_void_match(live_server, match, staff, tmp_path):
    environment = {"ARENA_URL": live_server.url, "NO_PROXY": "*", "XDG_CONFIG_HOME": str(tmp_path)}
    assert "void" not in CliRunner().invoke(app, ["matches"], env=environment).stdout
    corrections.void_match(match, "A power cut", staff)
    assert "void" in CliRunner().invoke(app, ["matches"], env=environment).stdout


def test_a_list_names_the_version_of_each_bot(match, client):
    page = client.get("/matches/").text
    assert 'owner/bot <span class="muted version">v2<' in page
    assert 'rival/bot <span class="muted version">v1<' in page
