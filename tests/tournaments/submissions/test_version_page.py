import html
import re
import tracemalloc

import pytest

from engine.programs import Program
from tests.support.cast import GAME
from tournaments.submissions import listing
from tournaments.submissions.uploads import submit


@pytest.fixture
def page_of(owner, client_of):
    """`page_of(files, query)` is the page of a version with these files."""

    def get(files, **query):
        version = submit(owner, GAME, "bot", Program(files, "main.py"))
        return client_of(owner).get(version.get_absolute_url(), query)

    return get


def lines_of(page):
    """Each line's text, by the fragment that its number links to."""
    found = re.findall(r'<span class="line" id="([^"]+)"><a href="#\1"(.*?)\n</span>', page.text)
    return {name: html.unescape(re.sub(r"<[^>]*>", "", f"<a{rest}")) for name, rest in found}


def test_every_file_is_shown_with_the_line_numbers_that_a_compiler_gives(page_of):
    page = page_of(
        {
            "main.py": b'\n\r\nx = """a\rb"""\x0c\n',
            "a <b>.txt": b"<script>\xff",
            "lib/util.py": b"\xef\xbb\xbfpass",
            "lib/__init__.py": b"",
            "weights.bin": b"secret\0",
        }
    )
    assert list(lines_of(page).items()) == [
        *[("f4-L1", ""), ("f4-L2", ""), ("f4-L3", 'x = """a'), ("f4-L4", 'b"""\x0c')],
        ("f3-L1", "pass"),
        ("f1-L1", "<script>\ufffd"),
    ]
    assert "<script>" not in page.text
    assert "a &lt;b&gt;.txt" in page.text
    assert "It is empty." in page.text
    assert ("not text" in page.text, "secret" in page.text) == (True, False)


@pytest.mark.parametrize(("bound", "most"), [("MOST_LINES", 3), ("MOST_BYTES", 6)])
def test_a_file_that_does_not_fit_has_a_page_of_its_own(page_of, monkeypatch, bound, most):
    monkeypatch.setattr(listing, bound, most)
    files = {"main.py": b"1\n2\n", "big & long.txt": b"a\nb\nc\nd\n", "small.txt": b"x\n"}
    page = page_of(files)
    assert list(lines_of(page).values()) == ["1", "2", "x"]
    assert 'href="?file=big+%26+long.txt#f1"' in page.text
    page = page_of(files, file="big & long.txt")
    assert lines_of(page) == {"f1-L1": "a", "f1-L2": "b", "f1-L3": "c"}
    assert "This is the start of big &amp; long.txt." in page.text


@pytest.mark.sqlite_only
def test_only_the_start_of_a_large_file_is_unpacked(owner, client_of):
    files = {"main.py": b"pass", "model.onnx": bytes(30 * 2**20)}
    address = submit(owner, GAME, "bot", Program(files, "main.py")).get_absolute_url()
    client = client_of(owner)
    client.get(address)  # which loads the templates
    tracemalloc.start()
    try:
        page, (_, peak_bytes) = client.get(address), tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert "30.0\xa0MB, not text" in page.text
    assert peak_bytes < 10 * 2**20


def test_a_file_is_only_for_those_who_may_read_the_source(page_of, rival, client_of):
    assert page_of({"main.py": b"pass"}, file="../main.py").status_code == 404
    for path in ("main.py", "missing.py"):
        page = client_of(rival).get(f"/bots/{GAME}/owner/bot/v1/", {"file": path})
        assert page.status_code == 403
