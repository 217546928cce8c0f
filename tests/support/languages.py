"""A language of an operator's own, which builds in a moment: Python behind a copying compiler."""

from pathlib import Path

from engine.programs import Program
from tests.support.cast import STARTER

TOY = """
title = "Toy"
suffixes = [".toy"]
entries = ["main.toy"]
packages = ["toy-compiler"]
version = "{version}"

[[libraries]]
name = "marbles"
package = "toy-marbles"
version = "{marbles}"
used_if = "marbles"

[build]
compiler = "cp"
script = '''
if grep -m1 {refuses} "$ENTRY"; then exit 1; fi
grep dubious "$ENTRY" || true
cp "$ENTRY" "$OUT/bot.py"
'''

[run]
command = ["python3", "{{build}}/bot.py"]
environment = {{ PYTHONPATH = "{{kit}}" }}
"""


def define_toy(
    folder: Path, monkeypatch, *, version="echo 1.0", marbles="echo 2.0", refuses="broken"
):
    """Each call is as if on another machine. A probe of "false" finds nothing."""
    home = folder / f"languages-{len(list(folder.glob('languages-*')))}"
    (home / "toy").mkdir(parents=True)
    (home / "toy.toml").write_text(TOY.format(version=version, marbles=marbles, refuses=refuses))
    (home / "toy" / "main.toy").write_bytes(toy().files["main.toy"])
    monkeypatch.setenv("ARENA_LANGUAGES", str(home))
    return home


def toy(comment=""):
    return Program({"main.toy": f"{STARTER.read_text()}# {comment}\n".encode()}, "main.toy", "toy")
