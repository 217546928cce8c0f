"""Uploads as people really make them."""

import tarfile

import pytest

from engine.programs import Program, read_path, read_upload

from .packing import SOURCE, tar_header, tarred, write_folder, zipped

FILES = {"main.py": SOURCE, "bot/__init__.py": b"", "données/poids 1.bin": b"\0\r\n\xff"}
CLEAN = Program(FILES, "main.py")
LONE = Program({"main.py": SOURCE}, "main.py")
LITTER = [
    ".DS_Store",
    "._main.py",
    ".env",
    ".git/config",
    "Thumbs.db",
    "bot/__pycache__/x.pyc",
    "env/pyvenv.cfg",
    "env/lib/site.py",
    "node_modules/left-pad/index.js",
    "target/CACHEDIR.TAG",
    "target/debug/build/out.rs",
    "out/Main.class",
    "main.o",
]

each_archive = pytest.mark.parametrize("pack", [zipped, tarred])


@pytest.mark.parametrize("name", ["bot.py", "random.py", "json.py", "Mön bot (1).PY", "a.txt", ""])
def test_a_lone_file_of_any_name_becomes_main_py(name):
    assert read_upload(name, SOURCE) == LONE


def test_so_does_the_only_python_file_of_an_archive():
    program = read_upload("bot.zip", zipped({"random.py": SOURCE, "odds.json": b"{}"}))
    assert program == Program({"main.py": SOURCE, "odds.json": b"{}"}, "main.py")


@each_archive
@pytest.mark.parametrize("wrapper", ["", "./", "my bot/", "home/work/bot/"])
def test_wrapping_folders_and_litter_make_no_difference(pack, wrapper):
    files = {wrapper + path: data for path, data in (FILES | dict.fromkeys(LITTER, b"x")).items()}
    assert read_upload("bot", pack(files | {"__MACOSX/my bot/._main.py": b"x"})) == CLEAN


def test_backslashes_separate_folders():
    files = {"top\\" + path.replace("/", "\\"): data for path, data in FILES.items()}
    assert read_upload("bot.zip", zipped({"top\\": b"", **files})) == CLEAN


def test_a_tar_that_the_browser_has_already_decompressed_is_read():
    assert read_upload("bot.tar.gz", tarred(FILES, mode="w")) == CLEAN


@pytest.mark.parametrize("spelling", ["e\u0301".encode(), "é".encode("cp437")], ids=["mac", "dos"])
def test_accents_in_a_zip_that_does_not_state_its_encoding_survive(spelling):
    blank = b"#" * len(spelling)
    archive = zipped({"main.py": SOURCE, f"caf{blank.decode()}.txt": b""})
    program = read_upload("bot.zip", archive.replace(b"caf" + blank, b"caf" + spelling))
    assert "café.txt" in program.files


def test_a_byte_order_mark_and_crlf_make_no_difference():
    def saved_on_windows(text):
        return b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")

    assert read_upload("bot.py", saved_on_windows(SOURCE)) == LONE
    files = {"a.py": SOURCE, "b.py": SOURCE, "bot.toml": b'entry = "b.py"\n'}
    archive = zipped({path: saved_on_windows(text) for path, text in files.items()})
    assert read_upload("bot.zip", archive) == Program(files, "b.py")


def test_links_inside_a_virtual_environment_do_not_matter():
    link = tar_header("venv/bin/python", type=tarfile.SYMTYPE, linkname="python3")
    assert read_upload("bot.tgz", tarred(FILES | {"venv/pyvenv.cfg": b"", link: b""})) == CLEAN


@pytest.mark.parametrize(
    ("paths", "manifest", "entry"),
    [
        (["main.py", "src/play.py"], b"entry = './src/play.py'", "src/play.py"),
        (["bot.py", "main.py"], b"", "main.py"),
        (["clever.py", "lib/main.py"], b"", "clever.py"),
        (["bot.py", "engine.py"], b"", "bot.py"),
        (["README.md", "src/main.py", "src/odds.py"], b"", "src/main.py"),
        (["README.md", "clever/main.py"], b"", "clever/main.py"),
    ],
)
def test_the_entry_is_the_manifests_or_has_a_usual_name_or_has_no_rival(paths, manifest, entry):
    archive = zipped(dict.fromkeys(paths, SOURCE) | {"bot.toml": manifest})
    assert read_upload("bot.zip", archive).entry == entry


def test_a_folder_leaves_out_virtual_environments_hidden_files_and_caches(tmp_path):
    assert read_path(write_folder(tmp_path, FILES | dict.fromkeys(LITTER, b"x"))) == CLEAN


def test_a_path_may_be_a_file_or_an_archive(tmp_path):
    write_folder(tmp_path, {"json.py": SOURCE, "bot.zip": zipped(FILES)})
    assert read_path(tmp_path / "json.py") == LONE
    assert read_path(tmp_path / "bot.zip") == CLEAN


def test_a_folder_leaves_out_what_git_ignores_and_the_nearest_rule_decides(tmp_path):
    rules = {
        ".gitignore": b"\xef\xbb\xbfruns/\r\n*.bin\r\n/notes.txt\r\n",
        "données/.gitignore": b"!poids*",
    }
    ignored = dict.fromkeys(["runs/1/log", "bot/big.bin", "données/old.bin", "notes.txt"], b"x")
    assert read_path(write_folder(tmp_path, FILES | rules | ignored)) == CLEAN


C_MAIN, JAVA_MAIN = b"int main(void) {}", b"class A { public static void main(String[] a) {} }"


@pytest.mark.parametrize(
    ("name", "source", "language", "entry"),
    [
        ("my bot (2).C", C_MAIN, "c", "main.c"),
        ("-bot.cc", C_MAIN, "cpp", "main.cpp"),
        ("bot.rs", b"fn main() {}", "rust", "main.rs"),
        ("bot.js", b"require('fs')", "javascript", "main.js"),
        ("bot.js", b"import fs from 'fs'", "javascript", "main.mjs"),
        ("Clever (1).java", b"package a;\npublic final class Clever {}", "java", "Clever.java"),
        ("Clever.java", b"package a; public class Clever {}", "java", "Clever.java"),
        ("x.java", JAVA_MAIN, "java", "Main.java"),
    ],
)
def test_a_lone_file_is_in_the_language_of_its_suffix(name, source, language, entry):
    program = read_upload(name, b"\xef\xbb\xbf" + source.replace(b"\n", b"\r\n"))
    assert program == Program({entry: source}, entry, language)
    assert read_upload("download.zip", program.pack()) == Program.unpack(program.pack()) == program


@pytest.mark.parametrize(
    ("files", "language", "entry"),
    [
        ({"main.cpp": C_MAIN, "train.py": SOURCE}, "cpp", "main.cpp"),
        ({"player.c": C_MAIN, "search.c": b"int f;", "search.h": b""}, "c", "player.c"),
        ({"src/main.rs": b"x", "src/a.rs": b"x", "Cargo.toml": b""}, "rust", "src/main.rs"),
        ({"src/a/A.java": JAVA_MAIN, "src/a/B.java": b"x", "pom.xml": b""}, "java", "src/a/A.java"),
        ({"index.js": b"x", "odds.js": b"x"}, "javascript", "index.js"),
        ({"main.c": C_MAIN, "main.py": SOURCE, "bot.toml": b"language = 'C'"}, "c", "main.c"),
        ({"a.rs": b"x", "main.py": SOURCE, "bot.toml": b"entry = 'a.rs'"}, "rust", "a.rs"),
        ({"a.c": C_MAIN, "bot.toml": b"entry = 'a.c'\nlanguage = 'cpp'"}, "cpp", "a.c"),
    ],
)
def test_a_project_shows_its_language_and_entry(files, language, entry):
    assert read_upload("bot.zip", zipped(files)) == Program(files, entry, language)
