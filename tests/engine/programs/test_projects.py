"""Projects as their tools lay them out: which files are taken, and which one is run."""

import json
import random
import zipfile
import zlib

import pytest

from engine.programs import Program, ProgramError, read_path, read_upload
from engine.programs.folders import read_folder, zip_of

from .packing import SOURCE, write_folder, zipped

C_MAIN, RUST_MAIN = b"int main(void) {}", b"fn main() {}"
JAVA_MAIN = b"class A { public static void main(String[] a) {} }"


def npm(**settings):
    return {"package.json": json.dumps(settings).encode()}


def scripts(*paths):
    return dict.fromkeys(paths, SOURCE)


PROJECTS = {
    "dist/index.js": npm(main="dist/index.js") | scripts("jest.config.js", "src/index.js"),
    "lib/start.js": npm(scripts={"start": "tsc && node --trace-warnings ./lib/start"}),
    "play.js": npm(main="bot.js", scripts={"start": "node play.js"}) | scripts("bot.js"),
    "index.js": npm(main="index.js"),
    "main.js": npm(main="ai.js") | scripts("ai.js"),
    "bot.js": npm(main="lib/ai.js") | scripts("lib/ai.js"),
    "player.cjs": npm(main="player.cjs", type="module") | scripts("odds.cjs"),
    "src/player.js": npm(main="index.js") | scripts("eslint.config.mjs", "player.test.js"),
    "main.py": npm(scripts={"start": "node viewer.js"}) | scripts("viewer.js"),
    "src/ape/__init__.py": {"pyproject.toml": b"[project.scripts]\nape = 'ape:main'"},
    "ape/cli.py": {"pyproject.toml": b"[tool.poetry.scripts]\na = 'ape.cli:go'"} | scripts("a.py"),
    "src/ape/__main__.py": scripts("setup.py", "src/ape/main.py", "tests/main.py", "test_all.py"),
    "ape/play.py": scripts("ape/__init__.py", "conftest.py", "tests/test_play.py"),
    "test_bot.py": scripts("lib/odds.py"),
    "src/player.c": {"src/player.c": C_MAIN, "tests/check.c": C_MAIN, "test_odds.c": C_MAIN},
    "app/play.cpp": {
        "CMakeLists.txt": b"add_executable(ape\n ${CMAKE_SOURCE_DIR}/app/play.cpp odds.cpp)\n"
        b"# add_executable(tune tune.cpp)\nadd_executable(check tests/check.cpp)",
        "odds.cpp": b"int odds;",
        **dict.fromkeys(["app/play.cpp", "tune.cpp", "tests/check.cpp"], C_MAIN),
    },
    "ape/src/main.rs": dict.fromkeys(
        ["ape/src/main.rs", "ape/build.rs", "examples/a.rs"], RUST_MAIN
    ),
    "src/bin/play.rs": {
        "Cargo.toml": b"[package]\ndefault-run = 'play'",
        **dict.fromkeys(["src/bin/play.rs", "src/bin/tune.rs"], RUST_MAIN),
    },
    "app/src/main/java/club/App.java": {
        "app/build.gradle.kts": b'application { mainClass.set("club.App") }',
        "settings.gradle.kts": b"",
        **{f"app/src/main/java/club/{name}.java": JAVA_MAIN for name in ("App", "Tuner")},
    },
}


@pytest.mark.parametrize("entry", PROJECTS)
def test_a_project_has_one_entry_as_a_zip_a_folder_and_a_download(entry, tmp_path):
    files = scripts(entry) | PROJECTS[entry]
    program = read_upload("a.zip", zipped({f"top/{path}": data for path, data in files.items()}))
    assert (program.entry, program.files) == (entry, files)
    folder = write_folder(tmp_path, files)
    assert read_path(folder) == read_upload("sent.zip", zip_of(read_folder(folder, 8))) == program
    assert read_upload("download.zip", program.pack()) == program


@pytest.mark.parametrize(
    "broken", [b"{", b"[]", b'{"main": 3, "bin": [], "scripts": 1}', b"[" * 9999, b"a." * 9999]
)
def test_a_project_file_that_is_broken_says_nothing(broken):
    files = dict.fromkeys(["package.json", "pyproject.toml", "Cargo.toml", "pom.xml"], broken)
    assert read_upload("bot.zip", zipped(files | scripts("a.js", "lib/b.js"))).entry == "a.js"


@pytest.mark.parametrize(
    ("path", "broken", "reason"),
    [
        ("package.json", b'{\n"main": "dist/a.js"\n"bin": {}}', "line 3"),
        ("package.json", "{}".encode("utf-16"), "UTF-16"),
        ("package.json", b"{}" + b" " * 40_000, "over the limit"),
        ("pyproject.toml", b"[project.scripts]\nape = ape:main", "line 2"),
    ],
    ids=["comma", "utf-16", "large", "quotes"],
)
@pytest.mark.parametrize("sources", [["src/a.ts"], ["dist/a.js", "dist/b.js"]], ids=min)
def test_a_refusal_names_a_project_file_that_cannot_be_read(path, broken, reason, sources):
    with pytest.raises(ProgramError, match=f"^Its {path} could not be read: .*{reason}"):
        read_upload("bot.zip", zipped({path: broken} | scripts(*sources)))


@pytest.mark.parametrize(
    ("kept", "made"),
    [
        (["CMakeLists.txt"], ["out/debug/CMakeCache.txt", "out/debug/_deps/json/main.cpp"]),
        (["CMakeLists.txt", "CMakeCache.txt"], ["CMakeFiles/id.c"]),
        (["pom.xml", "src/target/aim.txt"], ["target/ape-1.0.jar"]),
        (["app/build.gradle", "build/kept.txt"], ["app/build/reports/js/report.js"]),
        (["pyproject.toml"], ["build/lib/ape/main.py", "src/ape.egg-info/PKG-INFO"]),
    ],
)
def test_what_a_build_at_home_made_is_left_out(kept, made, tmp_path):
    write_folder(tmp_path / "ape", files := scripts("main.py", *kept, *made))
    archive = zipped({f"ape/{path}": data for path, data in files.items()})
    expected = Program(scripts("main.py", *kept), "main.py")
    assert read_upload("bot.zip", archive) == read_path(tmp_path / "ape") == expected


@pytest.mark.parametrize(
    "named", [npm(main="dist/play.js"), {"bot.toml": b"entry = 'dist/play.js'"}], ids=min
)
def test_the_folder_of_a_named_entry_is_taken_though_git_ignores_it(named, tmp_path):
    files = named | scripts("src/play.ts", "dist/play.js", "dist/ai/odds.js")
    write_folder(tmp_path, files | {".gitignore": b"dist/\n*.log", "run.log": b"x"})
    assert read_path(tmp_path) == Program(files, "dist/play.js", "javascript")


@pytest.mark.parametrize(
    ("folder", "line", "entry"),
    [
        ("ape", b"from ape.main import go", "ape/__main__.py"),
        ("ape (2)", b"from .main import go", "bot/__main__.py"),
        ("random", b"import random", "main.py"),
        ("main", b"import main", "main.py"),
    ],
)
def test_a_package_sent_by_itself_keeps_its_folder(folder, line, entry, tmp_path):
    files = {f"{folder}/__main__.py": line, f"{folder}/main.py": SOURCE}
    program = read_upload("bot.zip", zipped(files))
    assert program.entry == entry
    assert read_path(write_folder(tmp_path, files) / folder) == program
    assert read_upload("download.zip", program.pack()) == program


@pytest.mark.parametrize(
    "source",
    [
        b"try:\n from . import odds\nexcept:\n import odds",
        b"try:\n from . import odds\nexcept Exception as error:\n import odds",
        b"try:\n from ape import odds\nexcept (SystemError, ImportError):\n import odds",
        b"if __package__:\n from . import odds\nelse:\n import odds",
        b"if TYPE_CHECKING:\n from .odds import Odds",
        b'"""It reads its weights\nfrom ./weights.txt"""',
        b"'''To tune it:\n\n    from ape import main\n'''",
    ],
)
def test_a_script_that_needs_no_package_keeps_its_data_in_the_top_folder(source):
    files = {"main.py": source, **scripts("odds.py", "weights.txt")}
    archive = zipped({f"ape/{path}": data for path, data in files.items()})
    assert read_upload("bot.zip", archive) == Program(files, "main.py")


def test_a_large_upload_is_compressed_once_and_at_a_quick_level(monkeypatch):
    letters = random.Random(0).randbytes(5 << 20).translate(b"ab" * 128)
    files = {"main.py": SOURCE, "table": letters}
    archive, levels, compressor = zipped(files, zipfile.ZIP_STORED), [], zlib.compressobj
    monkeypatch.setattr(
        zlib, "compressobj", lambda level, *rest: levels.append(level) or compressor(level, *rest)
    )
    packed = read_upload("bot.zip", archive).pack()
    assert len(levels) == len(files)
    assert set(levels) <= {1, 2, 4}
    assert Program.unpack(packed).files == files
