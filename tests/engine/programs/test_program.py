import io
import zipfile

import pytest

from arena_game import GAMES
from engine.programs import Program, ProgramError, house_bots, house_program, read_upload

from .packing import SOURCE, zipped


def test_the_digest_follows_the_entry_paths_and_contents():
    programs = [
        Program({"a": b"1", "b": b"2"}, "a"),
        Program({"a": b"1", "b": b"2"}, "b"),
        Program({"a": b"1", "c": b"2"}, "a"),
        Program({"a": b"1", "b": b"3"}, "a"),
        Program({"a": b"1", "b2": b""}, "a"),
    ]
    assert len({program.digest for program in programs}) == len(programs)


def test_neither_digest_nor_stored_form_depends_on_order_or_the_clock():
    one, other = Program({"a": b"1", "b": b"2"}, "a"), Program({"b": b"2", "a": b"1"}, "a")
    assert (one.digest, one.pack()) == (other.digest, other.pack())
    members = zipfile.ZipFile(io.BytesIO(one.pack())).infolist()
    assert {member.date_time for member in members} == {(1980, 1, 1, 0, 0, 0)}


@pytest.mark.parametrize(
    "files",
    [
        {"random.py": SOURCE},
        {"a/b/clever.py": SOURCE, "a/b/lib/é.py": SOURCE},
        {"src/play.py": SOURCE, "bot.toml": b"entry = 'src/play.py'"},
    ],
)
def test_the_stored_form_unpacks_and_uploads_again_as_the_same_program(files):
    program = read_upload("bot.zip", zipped(files))
    assert Program.unpack(program.pack()) == program
    assert read_upload("download.zip", program.pack()).digest == program.digest


def test_the_stored_form_is_read_whatever_the_rules_for_uploads():
    program = Program({f".{number}": b"" for number in range(500)}, ".7")
    assert Program.unpack(program.pack()) == program


@pytest.mark.parametrize("slug", GAMES)
def test_every_game_has_its_house_bots(slug):
    assert {"greedy", "random"} <= set(house_bots(slug))
    assert all(house_program(slug, name).entry == "main.py" for name in house_bots(slug))


def test_an_unknown_house_bot_is_answered_with_the_known_ones():
    with pytest.raises(ProgramError, match="greedy, random"):
        house_program("cheeky-monkey", "../random_bot")
