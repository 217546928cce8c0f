import pytest

from engine.languages import LanguageError, languages
from engine.languages.catalogue import BUILT_IN
from engine.programs import read_upload
from tests.support.languages import define_toy

PYTHON = (BUILT_IN / "python.toml").read_text()


def test_an_operator_adds_a_language_and_replaces_another(tmp_path, monkeypatch):
    home = define_toy(tmp_path, monkeypatch)
    (home / "python.toml").write_text("\ufeff" + PYTHON.replace('"Python"', '"PyPy"'))
    titles = [language.title for language in languages().values()]
    assert titles == ["PyPy", "C", "C++", "Java", "JavaScript", "Rust", "Toy"]
    assert read_upload("any.toy", b"x").language == "toy"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = ", "Invalid value"),
        (PYTHON.replace("suffixes", "sufixes"), "sufixes"),
        (PYTHON.replace('used_if = "numpy"', 'used_if = "("'), "not a regular expression"),
    ],
    ids=["not TOML", "unknown key", "bad pattern"],
)
def test_a_broken_definition_is_named_with_the_cause(tmp_path, monkeypatch, text, cause):
    (tmp_path / "odd.toml").write_text(text)
    monkeypatch.setenv("ARENA_LANGUAGES", str(tmp_path))
    with pytest.raises(LanguageError, match=rf"odd\.toml.*{cause}"):
        languages()


def test_a_missing_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_LANGUAGES", str(tmp_path / "gone"))
    with pytest.raises(LanguageError, match="gone"):
        languages()
