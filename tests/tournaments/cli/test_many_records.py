"""Downloading many matches into one file, and the route that serves them."""

import gzip
import json
from pathlib import Path

import pytest
from django.core.signals import request_started
from msgspec.structs import replace

from arena_game import GAMES
from engine.record_lines import lines_of
from engine.referee import MoveNote
from tests.engine.replay.games import record_of
from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.tournaments.cli.test_client import arena, report
from tournaments.cli import many_records
from tournaments.cli.game_collection import collecting
from tournaments.matches.models import Match, Records, SeatLog
from tournaments.players.models import Token
from tournaments.submissions.models import Bot

RECORD = record_of(GAMES[GAME], 2)
NAMES = ["games.jsonl", "games.jsonl.gz"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.chdir(tmp_path)


def played(match):
    """Finish a match of two deals, in which each bot made a note."""
    match = finish(match, 2)
    stored = Records(match=match)
    stored.write(replace(RECORD, deal=deal, leg=leg) for leg in (0, 1) for deal in (0, 1))
    stored.save()
    for seat in match.seats.all():
        log = SeatLog(seat=seat)
        log.write_moves([MoveNote(0, 0, seat.number, 1, f"by {seat.version.bot.owner}", "")])
        log.save()
    return match


@pytest.fixture
def versions(ladder, owner, rival):
    ladder.deals = 2
    return active_version(owner), active_version(rival), active_version(rival, "other")


def games_in(name):
    return [json.loads(line) for line in lines_of(Path(name))]


def test_the_route_gives_what_each_matchs_own_does_and_nothing_else(
    ladder, versions, owner, staff, client, client_of
):
    mine, theirs, other = versions
    open_one, held, gone = (played(ladder_match(ladder, mine, theirs)) for _ in range(3))
    secret, waiting = played(ladder_match(ladder, mine, other)), ladder_match(ladder, mine, theirs)
    Match.objects.filter(pk=held.pk).update(held=True)
    Records.objects.filter(match=gone).delete()
    Bot.objects.filter(pk=other.bot_id).update(watchable=False)
    numbers = [10**9, waiting.pk, secret.pk, gone.pk, held.pk, open_one.pk]

    def lines(reader, address):
        answer = reader.get(f"/api/v1/{address}")
        return answer.getvalue().splitlines() if answer.status_code == 200 else []

    def finished_at(reader, number):
        return reader.get(f"/api/v1/matches/{number}").json()["finished_at"]

    for reader, matches in [(client, 1), (client_of(owner), 1), (client_of(staff), 3)]:
        many = lines(reader, "records?" + "&".join(f"match={each}" for each in numbers * 2))
        singly = [
            {"match": each, "finished_at": finished_at(reader, each), **json.loads(line)}
            for each in numbers
            for line in lines(reader, f"matches/{each}/records")
        ]
        assert list(map(json.loads, many)) == singly
        assert len(many) == 4 * matches
    kept = client.get("/api/v1/matches?kept=true").json()["items"]
    assert [match["id"] for match in kept] == [secret.pk, open_one.pk]
    for query in ("", "match=x", f"match={2**63}", "&".join(["match=1"] * 101)):
        assert client.get(f"/api/v1/records?{query}").status_code == 422


@pytest.mark.sqlite_only
def test_each_run_adds_only_what_the_file_lacks(live_server, ladder, versions, owner, monkeypatch):
    monkeypatch.setenv("ARENA_URL", live_server.url)
    monkeypatch.setenv("ARENA_TOKEN", Token.objects.issue(owner, "test"))
    monkeypatch.setattr(many_records, "PAGE", 3)
    monkeypatch.setattr(many_records, "MATCHES_PER_REQUEST", 2)
    mine, theirs, other = versions
    name = "games-bot.jsonl.gz"
    assert "No such match" in arena("records", "bot", "--all").stderr
    assert not Path(name).exists()

    late = ladder_match(ladder, mine, theirs)
    for _ in range(4):
        played(ladder_match(ladder, mine, theirs))
    played(ladder_match(ladder, theirs, other))
    facts = {"path": name, "games": 4, "added": 4, "matches": 1, "skipped": 0}
    assert report("records", "bot", "--limit", 1) == facts

    def interrupt_after(*arguments, fetch=many_records._fetch):
        fetch(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(many_records, "_fetch", interrupt_after)
        assert arena("records", "bot", "--all").exit_code == 130
    assert len(games_in(name)) == 8
    assert report("records", "bot", "--all") == facts | {"games": 16, "added": 8, "matches": 4}

    played(late)
    paths = []

    def hear(environ, **_):
        paths.append(environ["PATH_INFO"].removeprefix("/api/v1/"))

    request_started.connect(hear)
    assert "Added 4 games" in arena("records", "bot", "--all").stdout
    request_started.disconnect(hear)
    assert paths == ["matches", "matches", "records"]

    Bot.objects.filter(pk=other.bot_id).update(watchable=False)
    said = arena("records", "--ladder", ladder.slug, "--output", name).stdout
    assert "Added 0 games" in said
    assert "Left out 1 of 6 matches" in said
    games = games_in(name)
    assert len({(game["match"], game["deal"], game["leg"]) for game in games}) == len(games) == 20
    assert "by owner" in str(games)
    assert "by rival" not in str(games)
    assert "would replace them" in arena("records", "bot", "--output", name).stderr
    assert report("verify", name) == {"ok": 20, "bad": []}


@pytest.mark.parametrize(
    ("words", "reason"), [([], "Name a match or a bot"), (["12", "--all"], "12 is one match")]
)
def test_it_must_be_clear_which_matches_are_wanted(words, reason):
    assert reason in arena("records", *words).stderr


def line(deal, finished_at="noon"):
    game = {"match": 1, "finished_at": finished_at, "deal": deal, "leg": 0, "note": "é" * 9}
    return json.dumps(game, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def add(name, lines):
    with collecting(Path(name)) as collection:
        collection.add(lines)
    return [game["deal"] for game in games_in(name)]


@pytest.mark.parametrize("name", NAMES)
def test_a_download_that_was_killed_at_any_byte_is_made_whole(name):
    add(name, [line(0)])
    add(name, [line(1), line(2)])
    whole = Path(name).read_bytes()
    for length in range(len(whole) + 1):
        if whole[length - 1 : length + 1] == b"\x1f\x8b":
            continue  # gzip's two opening bytes are written as one
        Path(name).write_bytes(whole[:length])
        assert add(name, map(line, range(4))) == [0, 1, 2, 3], length


@pytest.mark.parametrize("name", NAMES)
def test_an_interruption_while_writing_leaves_the_file_as_it_was(name):
    def interrupted():
        yield line(1)
        raise KeyboardInterrupt

    add(name, [line(0)])
    before = Path(name).read_bytes()
    with pytest.raises(KeyboardInterrupt):
        add(name, interrupted())
    assert Path(name).read_bytes() == before


def test_a_file_that_an_editor_saved_goes_on_and_another_arenas_match_is_not_its_own():
    Path(NAMES[0]).write_bytes(b"\xef\xbb\xbf" + line(0).strip() + b"\r\n" + line(1).strip())
    assert add(NAMES[0], [line(0), line(1), line(1, "night")]) == [0, 1, 1]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (NAMES[0], b"my essay", "Line 1 of 'games.jsonl' is not from a download"),
        (NAMES[0], line(0) + b'{"format":1}\n', "Line 2 of 'games.jsonl' is not from a download"),
        (NAMES[1], b"my essay", "not a whole gzip file"),
        (NAMES[1], gzip.compress(line(0)) + b"junk" + gzip.compress(line(1)), "not a whole gzip"),
    ],
    ids=range(4),
)
def test_any_other_file_is_left_alone(name, content, reason):
    Path(name).write_bytes(content)
    assert reason in arena("records", "--all", "--output", name).stderr
    assert Path(name).read_bytes() == content


def test_a_second_download_into_the_same_file_is_refused(tmp_path):
    with collecting(tmp_path / NAMES[0]):
        assert "Another download" in arena("records", "--all", "--output", NAMES[0]).stderr
