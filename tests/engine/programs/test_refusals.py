import gzip
import os
import random
import stat
import tarfile
import zipfile

import pytest

from engine.programs import ProgramError, read_path, read_upload
from engine.programs.limits import MAX_FILES, MB

from .packing import SOURCE, tar_header, tarred, write_folder, zipped

MAIN = {"main.py": SOURCE}


def refusal(data, name="bot.zip"):
    with pytest.raises(ProgramError) as raised:
        read_upload(name, data)
    assert str(raised.value).isprintable()
    return str(raised.value)


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("bot.py", b"", "is empty"),
        ("bot.py", b"\xef\xbb\xbf \r\n", "is empty"),
        ("bot", b"\x7fELF\0\0", "binary"),
        ("bot.py", "pass".encode("utf-16"), "UTF-16"),
        ("bot.py", "\n# café".encode("latin-1"), "Line 2 of 'bot.py' is not UTF-8"),
        ("bot.go", b"package main", "is Go. A bot must be source code in Python, C, C++,"),
        ("Bot.class", b"\xca\xfe", "is compiled Java"),
        ("bot.ipynb", b"{}", "Jupyter"),
        ("bot.zip", SOURCE, "not a zip"),
    ],
)
def test_a_file_that_is_not_source_code_is_refused(name, data, reason):
    assert reason in refusal(data, name)


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (MAIN | {"../up.py": b""}, "outside"),
        (MAIN | {"a\\..\\..\\up.py": b""}, "outside"),
        (MAIN | {"/root.py": b""}, "outside"),
        (MAIN | {"C:\\bot.py": b""}, "outside"),
        (MAIN | {"./main.py": b""}, "more than one file called 'main.py'"),
        (MAIN | {"a": b"", "a/b/c": b""}, "both a file and a folder"),
        ({"bot.py": SOURCE, "main.py/data": b""}, "both a file and a folder"),
        (MAIN | {"a" * 256: b""}, "limit of 255 bytes"),
        (MAIN | {"a/" * 999 + "a": b""}, "limit of 255 bytes"),
        (MAIN | {"a\x1b[2J\n": b""}, "cannot be printed"),
        (MAIN | {str(number): b"" for number in range(MAX_FILES)}, "201 files"),
        ({}, "no files"),
        ({".DS_Store": b"x"}, "no files"),
        ({"main.py": b"", "lib.py": SOURCE}, "'main.py' is empty"),
        ({"notes.txt": b"x"}, "no source file to run, only 'notes.txt'"),
        ({"src/a.ts": b"x", "jest.config.js": b"x"}, "'src/a.ts' is TypeScript. Compile it"),
        (MAIN | {"ai/__init__.py": "\n".encode("utf-16")}, "'ai/__init__.py' is binary or UTF-16"),
        ({"src/Play.py": SOURCE, "bot.toml": b"entry = 'play.py'"}, "is at 'src/Play.py'"),
        ({"main.go": b"x", "go.mod": b"x"}, "is Go"),
        ({"Main.class": b"x", "bot.o": b"x"}, "Send the source"),
        (MAIN | {"main.c": b"int main() {}"}, "which file to run: 'main.c', 'main.py'"),
        (dict.fromkeys(["a.c", "b.c"], b"main()") | {"c.c": b"x"}, "run: 'a.c', 'b.c'. Add"),
        (MAIN | {"bot.toml": b"language = 'cobol'"}, "'cobol'. Choose from: python, c, cpp"),
        ({"a.py": SOURCE, "b.py": SOURCE}, "which file to run: 'a.py', 'b.py'"),
        ({"a/x.py": SOURCE, "b/x.py": SOURCE}, "which file to run: 'a/x.py', 'b/x.py'"),
        (MAIN | {"bot.toml": b"entry = main.py"}, "not valid TOML"),
        (MAIN | {"bot.toml": b"entry = 3"}, "path in quotes"),
        (MAIN | {"bot.toml": b"entyr = 'main.py'"}, "sets 'entyr'"),
        (MAIN | {"bot.toml": b"entry = 'gone.py'"}, "'gone.py', but it is not there"),
        (MAIN | {"bot.toml": b"entry = '../main.py'"}, "outside"),
        (MAIN | {"bot.toml": b"#" * 5000}, "limit of 4096 bytes"),
    ],
)
def test_an_archive_is_refused_with_the_cause(pack, files, reason):
    assert reason in refusal(pack(files))


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_a_tar_may_hold_only_plain_files(kind):
    link = tar_header("data", type=kind, linkname="main.py")
    assert "link or special file" in refusal(tarred(MAIN | {link: b""}))


def test_a_zip_may_hold_no_link():
    link = zipfile.ZipInfo("data")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "link" in refusal(zipped(MAIN | {link: b"main.py"}))


@pytest.mark.parametrize("make", [lambda path: path.symlink_to("."), os.mkfifo])
def test_a_folder_may_hold_only_plain_files(tmp_path, make):
    make(write_folder(tmp_path, MAIN) / "data")
    with pytest.raises(ProgramError, match="link or special file"):
        read_path(tmp_path)


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(ProgramError, match=r"gone\.py.*No such file"):
        read_path(tmp_path / "gone.py")


def with_directory_bytes(archive, offset, replacement):
    start = archive.index(b"PK\x01\x02") + offset
    return archive[:start] + replacement + archive[start + len(replacement) :]


def test_an_encrypted_zip_is_refused():
    assert "encrypted" in refusal(with_directory_bytes(zipped(MAIN), 8, b"\x01"))


def test_a_zip_that_understates_a_size_is_refused():
    archive = zipped({"main.py": b"#" * 1_000_000})
    assert "damaged" in refusal(with_directory_bytes(archive, 24, (10).to_bytes(4, "little")))


def test_a_compression_that_cannot_be_bounded_is_refused():
    assert "Deflate" in refusal(zipped(MAIN, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("headers", [{"comment": "1" * 20_000}, {"GNU.sparse.size": "9"}])
def test_tar_headers_that_are_costly_to_parse_are_refused(headers):
    assert "unusual headers" in refusal(tarred({tar_header("a.py", pax_headers=headers): SOURCE}))


def test_an_upload_past_the_limit_is_refused():
    assert "limit of 8 MB" in refusal(b"#" * (8 * MB + 1), "bot.py")


def test_bombs_are_refused():
    assert "32 MB unpacked" in refusal(zipped(MAIN | {"zeros": bytes(32 * MB)}))
    assert "32 MB unpacked" in refusal(gzip.compress(bytes(4 * MB)) * 1000)


def test_a_folder_that_could_not_be_uploaded_is_refused(tmp_path):
    write_folder(tmp_path, MAIN | {"noise": random.Random(0).randbytes(8 * MB)})
    with pytest.raises(ProgramError, match="8 MB as a zip"):
        read_path(tmp_path)


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_cut_archive_is_refused(pack):
    assert "damaged" in refusal(pack(MAIN)[:-10])


def test_a_damaged_zip_is_refused_or_read_but_never_crashes_the_reader():
    archive, generator, refusals = zipped(MAIN | {"é/b.txt": b"b"}), random.Random(0), 0
    for _ in range(2000):
        damaged = bytearray(archive)
        damaged[generator.randrange(len(damaged))] = generator.randrange(256)
        try:
            read_upload("bot.zip", bytes(damaged))
        except ProgramError:
            refusals += 1
    assert 0 < refusals < 2000
