import gzip
import json
import webbrowser

import msgspec
import pytest
import typer
from typer.testing import CliRunner

from engine.record_lines import MAX_LINE_LENGTH
from engine.records import FaultMark, encode_records
from tests.engine.replay.games import CHEEKY, HUNGRY, positions, record_of
from tests.tournaments.viewer.boards import assert_steps_through
from tournaments.cli.view import MAX_GAMES, view

MARKUP = '</script><!--<img src="x" onerror="alert(1)">{title}'
LINE = encode_records([record_of(HUNGRY, 2)])


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(view)

    def run(content, *options, name="games.jsonl"):
        (tmp_path / name).write_bytes(content)
        return CliRunner().invoke(app, [name, *(options or ["--output", "page.html"])])

    return run


def test_a_match_becomes_one_page_that_needs_no_network(run, tmp_path, page):
    records = [
        record_of(HUNGRY, 2, 2 * deal + leg, deal=deal, leg=leg, bots=["ann", "bob"])
        for leg in range(2)
        for deal in range(2)
    ]
    assert run(encode_records(records)).exit_code == 0
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.emulate_media(reduced_motion="reduce")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "page.html").as_uri())
    page.get_by_label("deal 1, leg 2").click()
    page.get_by_role("heading", name="Hungry Monkey, deal 1, leg 2").wait_for()
    page.locator('.replay[aria-busy="false"]').wait_for()
    page.get_by_label("Perspective").select_option("1")
    page.wait_for_url("**/page.html#game=3&seat=1")
    page.reload()
    page.locator("[data-frame]").wait_for()
    assert_steps_through(page, positions(records[2]), len(records[2].actions) + 1, seat=1)
    assert page.locator(".game-grid li").count() == 2
    assert {url.split("#")[0] for url in requests if not url.startswith("data:")} == {
        (tmp_path / "page.html").as_uri()
    }


def test_markup_in_names_notes_and_logs_stays_text(run, tmp_path, page):
    record = record_of(CHEEKY, 2, bots=[MARKUP, "bob"], faults=[FaultMark(1, "crash", 0)])
    line = msgspec.to_builtins(record) | {"annotations": {"0": {"note": MARKUP, "log": MARKUP}}}
    assert run(f"{json.dumps(line)}\n".encode() * 2, name="<img src=x>.jsonl").exit_code == 0
    page.goto(f"{(tmp_path / 'page.html').as_uri()}#game=2&move=1")
    for part in (".plate-bot", ".game-key bdi", ".bot-note", ".bot-log"):
        assert page.locator(part).first.text_content() == MARKUP
    assert page.title() == "<img src=x>.jsonl · Monkey Arena"
    assert page.inner_text("h1") == "Cheeky Monkey, game 2"
    assert page.locator('img[src="x"]').count() == 0


def test_gzip_a_byte_order_mark_and_crlf_make_no_difference(run, tmp_path):
    run(LINE * 2)
    clean = (tmp_path / "page.html").read_text()
    saved = b"\xef\xbb\xbf" + (LINE + b"\n" + LINE).replace(b"\n", b"\r\n")
    run(gzip.compress(saved), name="games.GZ")
    assert (tmp_path / "page.html").read_text().replace("games.GZ", "games.jsonl") == clean


def test_a_downloaded_tournament_shows_its_games(run):
    match = b'{"type":"match","id":1,"table":"a","scores":[1,0]}\n'
    assert "Wrote 2 games" in run((match + LINE) * 2).stdout


def test_with_no_output_the_page_opens_in_a_browser(run, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(webbrowser, "open", opened.append)
    result = run(LINE * 5, "--lines", "2-4", "--json")
    report = json.loads(result.stdout)
    assert report["games"] == 3
    assert opened == [f"file://{report['path']}"]
    assert "No browser was found" in result.stderr


@pytest.mark.parametrize(
    ("content", "options", "reason"),
    [
        (b"\n", [], "holds no game records."),
        (LINE + b"\n{", [], "Line 3 of 'games.jsonl': The line is not valid JSON"),
        (LINE.replace(b'"actions":["', b'"actions":["x'), [], "actions[0], by seat 0"),
        (LINE[:-2] + b',"annotations":[1]}', [], "The annotations are malformed"),
        (LINE * (MAX_GAMES + 1), [], f"such as with --lines 1-{MAX_GAMES}."),
        (b"x" * (MAX_LINE_LENGTH + 1), [], "too many for a record"),
        (LINE, ["--lines", "3-2"], "--lines takes a line or a range"),
        (LINE, ["--lines", "2"], "holds no game records on lines 2."),
        (LINE, ["--output", "games.jsonl"], "would overwrite the records"),
        (LINE, ["--output", "no/page.html"], "Cannot write 'no/page.html'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(run, tmp_path, content, options, reason):
    result = run(content, "--output", "page.html", *options)
    assert result.exit_code == 2
    assert reason in result.stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"games.jsonl": content}


def test_a_cut_gzip_file_is_refused(run):
    assert "not a whole gzip file" in run(gzip.compress(LINE)[:-9], name="games.gz").stderr
