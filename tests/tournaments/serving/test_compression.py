import gzip
import io
import zlib

import pytest
from django.http import FileResponse, HttpResponse, StreamingHttpResponse

from tournaments.serving.compression import compress

pytestmark = pytest.mark.sqlite_only

GZIP = {"Accept-Encoding": "gzip, br"}


@pytest.mark.parametrize("address", ["/docs/tutorial.md", "/api/v1/openapi.json"])
def test_pages_and_api_answers_are_compressed_for_those_who_ask(client, db, address):
    plain, packed = client.get(address), client.get(address, headers=GZIP)
    assert "Content-Encoding" not in plain
    assert packed["Content-Encoding"] == "gzip"
    assert "Accept-Encoding" in packed["Vary"]
    assert len(gzip.decompress(packed.content)) == len(plain.content)
    assert int(packed["Content-Length"]) == len(packed.content) < len(plain.content) / 2


@pytest.mark.parametrize(
    ("asker", "is_compressed"),
    [("same-origin", True), ("none", True), ("same-site", False), ("cross-site", False)],
)
def test_another_site_cannot_measure_a_players_page(client_of, owner, asker, is_compressed):
    page = client_of(owner).get("/account/", headers=GZIP | {"Sec-Fetch-Site": asker})
    assert page.has_header("Content-Encoding") == is_compressed


def test_the_compressed_length_is_padded_at_random(rf):
    view = compress(lambda _: HttpResponse("a secret " * 100))
    assert len({len(view(rf.get("/", headers=GZIP)).content) for _ in range(20)}) > 1


def test_a_stream_is_compressed_as_it_is_made(rf):
    lines = (f"{zlib.crc32(b'%d' % number)}\n" for number in range(1_000_000))
    view = compress(lambda _: StreamingHttpResponse(lines, "application/jsonl"))
    pieces = iter(view(rf.get("/", headers=GZIP)))
    start = zlib.decompressobj(wbits=31).decompress(next(pieces) + next(pieces) + next(pieces))
    assert start.startswith(b"%d\n" % zlib.crc32(b"0"))
    assert next(lines, None)


@pytest.mark.parametrize(
    "response",
    [
        lambda: StreamingHttpResponse([b"x" * 1000], "application/gzip"),
        lambda: FileResponse(io.BytesIO(b"x" * 1000), content_type="text/css"),
    ],
    ids=["an archive", "a file"],
)
def test_archives_and_files_are_left_as_they_are(rf, response):
    assert b"".join(compress(lambda _: response())(rf.get("/", headers=GZIP))) == b"x" * 1000
