import io
import zipfile
from email import message_from_bytes

import pytest

from engine.languages.catalogue import BUILT_IN
from engine.programs.kit import kit_files
from tournaments.pages import wheel


@pytest.fixture
def unpacked():
    def unpack():
        with zipfile.ZipFile(io.BytesIO(wheel.wheel.__wrapped__())) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    return unpack


def test_the_wheel_is_small_and_has_the_whole_kit_but_nothing_of_the_server(unpacked):
    files = unpacked()
    assert len(wheel.wheel()) < 1_000_000
    assert {*kit_files(), "arena_kit/py.typed", "bots/starters/rust/main.rs"} < files.keys()
    assert [name for name in files if name.endswith(".pyc") or "bots/arena_kit" in name] == []
    assert {name.split("/")[1] for name in files if name.startswith("tournaments/")} == {
        "__init__.py",
        "cli",
    }
    needs = message_from_bytes(files[f"{wheel.NAME}.dist-info/METADATA"]).get_all("Requires-Dist")
    assert len(needs) == len(wheel.DEPENDENCIES)


def test_it_has_an_operators_new_languages_but_not_their_changes_to_ours(
    unpacked, tmp_path, monkeypatch
):
    python = (BUILT_IN / "python.toml").read_text()
    (tmp_path / "python.toml").write_text(f"{python}# for the arena's machines\n")
    (tmp_path / "hy.toml").write_text(python.replace('.py"', '.hy"'))
    (tmp_path / "hy").mkdir()
    (tmp_path / "hy" / "main.hy").write_text("(print)")
    monkeypatch.setenv("ARENA_LANGUAGES", str(tmp_path))
    files = unpacked()
    assert files["engine/languages/definitions/python.toml"].decode() == python
    assert {"engine/languages/definitions/hy.toml", "bots/starters/hy/main.hy"} < files.keys()
