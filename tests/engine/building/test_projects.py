"""Projects as their tools lay them out, built and run by the real toolchains.

Each writes 42 to its log, from parts that lie in several places, and ends.
"""

from dataclasses import replace

import pytest

from engine.building import Builder, BuildError, FolderStore
from engine.building.toolchains import script_in
from engine.languages import languages
from engine.programs import Program, read_upload
from engine.referee import Contender
from engine.sandbox import Sandbox
from engine.sandbox.script import ScriptLimits
from engine.sandbox.unsandboxed import Unsandboxed
from tests.engine.programs.packing import zipped
from tests.engine.referee.cast import first_fault

SAY = "import sys; print(ANSWER, end='', file=sys.stderr)"
JUNIT = "import org.junit.jupiter.api.Test; class Check {}"
PROJECTS = {
    "gradle": {
        "settings.gradle": "include('app')",
        "app/src/main/java/module-info.java": "module ape { requires com.google.gson; }",
        "app/src/main/java/club/App.java": """package club; public class App {
            static char read(String name) throws Exception {
                return (char) App.class.getResourceAsStream(name).read(); }
            public static void main(String[] a) throws Exception {
                System.err.print("" + read("/tens.txt") + read("ones.txt")); } }""",
        "app/src/main/java/club/ones.txt": "2",
        "shared é #1/src/main/resources/tens.txt": "4",
        "app/src/test/resources/tens.txt": "0",
        "app/src/test/java/club/Check.java": JUNIT,
        "app/src/main/java/club/AppTest.java": JUNIT,
    },
    "a java package by itself": {
        "src/org/club/App.java": """package org.club; public class App {
            public static void main(String[] a) throws Exception {
                App.class.getResourceAsStream("answer.txt").transferTo(System.err); } }""",
        "src/org/club/answer.txt": "42",
    },
    "cmake": {
        "CMakeLists.txt": "add_executable(ape src/main.cpp src/ai/pick.cpp)",
        "src/main.cpp": '#include <cstdio>\n#include "ai/pick.h"\n'
        'int main() { fprintf(stderr, "%d", pick()); }',
        "src/ai/pick.h": "int pick();",
        "src/ai/pick.cpp": '#include "ai/pick.h"\n#include "search.h"\n#include <odds/odds.h>\n'
        "int pick() { return DEPTH + ODDS; }",
        "src/search.h": "#define DEPTH 40",
        "src/stdio.h": "#error It hides the system's.",
        "my libs/include/odds/odds.h": "#define ODDS 2",
        "tests/pick.cpp": '#include <gtest/absent.h>\n#include "../src/ai/pick.cpp"',
    },
    "c that needs what looks like a test": {
        "main.c": '#include <stdio.h>\nint n; int main() { fprintf(stderr, "%d", n); }',
        "test_move.c": "extern int n; __attribute__((constructor)) void set() { n = 42; }",
    },
    "cargo": {
        "Cargo.toml": "[workspace]",
        "bot/Cargo.toml": "[package]\nname = 'bot'\n[dependencies]\nape-odds.path = '../odds'",
        "bot/src/main.rs": 'fn main() { eprint!("{}", bot::pick()); }',
        "bot/src/lib.rs": "pub fn pick() -> u8 { 40 + ape_odds::ODDS }",
        "bot/tests/pick.rs": "use absent::Tool; fn main() {}",
        "odds/Cargo.toml": "[package]\nname = 'ape-odds'",
        "odds/src/lib.rs": "pub const ODDS: u8 = 2;",
    },
    "rust whose lib.rs is no crate": {
        "Cargo.toml": "[package]\nname = 'game'",
        "src/main.rs": 'mod game; mod lib; fn main() { eprint!("{}", game::TENS + lib::ONES); }',
        "src/game.rs": "pub const TENS: u8 = 40;",
        "src/lib.rs": "pub const ONES: u8 = crate::game::TENS / 20;",
    },
    "python -m": {
        "README.md": "",
        "src/ape/__init__.py": "",
        "src/ape/__main__.py": f"if __name__ == '__main__':\n from .random import ANSWER\n {SAY}",
        "src/ape/random.py": "import random, ape.odds\nANSWER = random.choice(ape.odds.ALL)",
        "src/ape/odds.py": "ALL = [42]",
    },
    "python package by name": {
        "bot.toml": "entry = 'ape/main.py'",
        "ape/main.py": f"from ape.ape import ANSWER\n{SAY}",
        "ape/ape.py": "ANSWER = 42",
    },
    "python command": {
        "pyproject.toml": "[project.scripts]\nape = 'ape:main'",
        "src/ape/__init__.py": f"from .odds import ANSWER\ndef main(): {SAY}",
        "src/ape/odds.py": "ANSWER = 42",
    },
    "python script beside src": {"main.py": f"from ape import *\n{SAY}", "src/ape.py": "ANSWER=42"},
}


@pytest.fixture(scope="module")
def builder(tmp_path_factory):
    return Builder(Sandbox(), FolderStore(tmp_path_factory.mktemp("builds")))


def read(files):
    return read_upload("bot.zip", zipped({f"top/{path}": text for path, text in files.items()}))


def fault_of(program, **options):
    return first_fault(Contender("tested", program), **options)


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_runs_in_the_sandbox_and_outside_it(builder, name):
    program = builder.build(read(PROJECTS[name]))
    assert fault_of(program).log_end == "42"
    assert fault_of(program, launcher=Unsandboxed()).log_end == "42"


def test_a_stored_script_in_a_folder_runs_as_python_itself_would_run_it():
    source = (
        "import sys, pickle, ai, queue, colorsys\nclass Plan: pass\npickle.dumps(Plan())\n"
        "assert (__name__, __package__, sys.argv) == ('__main__', None, [__file__])\n"
        "raise ValueError(ai.TENS + queue.ONES)"
    )
    files = {"ai/main.py": source, "ai/ai.py": "TENS = 40", "ai/queue.py": "ONES = 2"}
    files |= {"colorsys.py": "raise SystemExit('It hides the standard one.')"}
    stored = Program({path: text.encode() for path, text in files.items()}, "ai/main.py").pack()
    lines = fault_of(Program.unpack(stored)).log_end.splitlines()
    assert (lines[1], lines[-1]) == (
        '  File "/bot/ai/main.py", line 5, in <module>',
        "ValueError: 42",
    )


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"main.py": "open('odds.csv')", "data/Odds.csv": ""}, "is at 'data/Odds.csv'"),
        ({"main.py": "open('веса.txt')", "óÑßá.txt": ""}, "has 'óÑßá.txt'. If the zip program"),
        ({"main.py": "import pick", "ai/pick.py": ""}, "has 'ai/pick.py', but the import"),
        ({"main.mjs": "import './pick'", "pick.mjs": ""}, "has 'pick.mjs', but the import"),
        ({"main.js": "require('fs').openSync('a.txt')", "b/a.txt": ""}, "is at 'b/a.txt'"),
        ({"main.js": "require('pad')", "node_modules/pad.js": ""}, "node_modules is left out"),
    ],
)
def test_a_file_that_is_there_is_not_called_missing_in_play(builder, files, advice):
    assert advice in fault_of(builder.build(read(files))).explanation


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({"main.c": '#include "pick.h"', "ai/Pick.h": ""}, "has 'ai/Pick.h'"),
        ({"main.rs": "use pick::go; fn main() {}", "pick.rs": ""}, "Declare it with `mod`"),
    ],
)
def test_nor_in_a_build(builder, files, advice):
    with pytest.raises(BuildError, match=advice):
        builder.build(read(files))


@pytest.mark.parametrize("use", ["int pick(void);", '#include "test_pick.c"'])
def test_a_mistake_is_shown_in_a_needed_file_that_is_named_as_a_test(builder, use):
    files = {"main.c": f"{use}\nint main() {{ pick(); }}", "test_pick.c": "int pick() { typo; }"}
    with pytest.raises(BuildError) as raised:
        builder.build(read(files))
    assert raised.value.explanation == "The build failed."
    assert "test_pick.c:1:14: error" in raised.value.words


def test_a_build_that_broke_a_limit_is_not_tried_again_with_the_same_files(tmp_path):
    builds = []

    class Strict(Sandbox):
        def run(self, script):
            if script.files:
                builds.append(sorted(script.files))
                script = replace(script, limits=ScriptLimits(output_kb=0))
            return super().run(script)

    files = {"main.c": '#include "pick.h"', "ai/pick.h": "#error", "tests/check.c": ""}
    with pytest.raises(BuildError, match="printed more than"):
        Builder(Strict(), FolderStore(tmp_path)).build(read(files))
    assert builds == [sorted(files), ["ai/pick.h", "main.c"]]


def test_a_bot_that_fails_is_told_of_a_project_file_that_cannot_be_read(builder):
    uncalled = {"pyproject.toml": "ape = ape:main", "ape/__init__.py": "def main(): input()"}
    assert "Its pyproject.toml could not be read" in fault_of(read(uncalled)).explanation
    crate = {"Cargo.toml": "[package", "src/lib.rs": "", "src/main.rs": "use ape::a; fn main() {}"}
    with pytest.raises(BuildError, match=r"Its Cargo\.toml could not be read"):
        builder.build(read(crate))


def test_probes_builds_and_bots_tell_openblas_to_start_no_threads():
    for language in languages().values():
        assert Sandbox().run(script_in(language, "echo $OPENBLAS_NUM_THREADS")).words == "1\n"
    bot = {"main.py": "import os; raise SystemExit(os.environ['OPENBLAS_NUM_THREADS'])"}
    assert fault_of(read(bot)).log_end == "1\n"
