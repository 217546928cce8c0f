import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from engine.programs.limits import MB
from tests.support.cast import GAME, STARTER, active_version
from tournaments.submissions.models import Bot, Source, Version


def fields(content=None, filename="my bot.py", **changes):
    file = SimpleUploadedFile(filename, STARTER.read_bytes() if content is None else content)
    return {"game": GAME, "name": "bot", "file": file, **changes}


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for path, content in files.items():
            writer.writestr(path, content)
    return archive.getvalue()


def test_the_form_stores_a_version_and_leads_to_its_check(owner, client_of):
    response = client_of(owner).post("/upload/", fields(), follow=True)
    assert response.redirect_chain == [(f"/bots/{GAME}/owner/bot/v1/", 302)]
    assert "Checking" in response.text


def test_the_api_takes_a_zipped_folder(owner, client_of):
    content = zipped({"mybot/main.py": STARTER.read_text(), "mybot/table.txt": "1"})
    response = client_of(owner).post("/api/v1/bots", fields(content, "mybot.zip"))
    assert response.status_code == 201
    assert response.json().items() >= {"bot": "owner/bot", "status": "checking"}.items()
    assert Source.objects.get().unpacked().files.keys() == {"main.py", "table.txt"}


@pytest.mark.sqlite_only
def test_parameters_that_no_match_could_read_are_refused_at_once(owner, client_of):
    renamed = zipped({"mine.py": "pass", "bot.toml": "[params]\nentry = 'main.py'"})
    for sent in fields(params='{"entry": "main.py"}'), fields(renamed, "mybot.zip"):
        response = client_of(owner).post("/api/v1/bots", sent)
        assert (response.status_code, "above [params]" in response.text) == (422, True)
    assert not Version.objects.exists()


def test_a_name_may_serve_for_each_game_and_each_player(owner, rival, client_of):
    client_of(owner).post("/api/v1/bots", fields())
    client_of(owner).post("/api/v1/bots", fields(game="hungry-monkey"))
    client_of(rival).post("/api/v1/bots", fields())
    assert list(Version.objects.values_list("number", flat=True)) == [1, 1, 1]


@pytest.mark.parametrize("address", ["/upload/", "/api/v1/bots"])
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "../up"}, "A name starts with a letter"),
        ({"name": "x" * 41}, "at most 40 characters"),
        ({"game": "chess"}, "chess"),
        ({"content": b""}, "empty"),
        ({"content": zipped({"../main.py": "pass"}), "filename": "bot.zip"}, "../main.py"),
        ({"content": b"#" * (8 * MB + 1)}, "8 MB"),
        ({"content": b"#" * (16 * MB)}, "8 MB"),
    ],
    ids=["bad name", "long name", "game", "empty", "escape", "just too large", "far too large"],
)
def test_a_bad_upload_is_told_the_cause_and_stores_nothing(
    owner, client_of, address, changes, cause
):
    assert cause in client_of(owner).post(address, fields(**changes)).text
    assert not Bot.objects.exists()
    assert not Source.objects.exists()


def test_the_api_names_a_missing_field(owner, client_of):
    response = client_of(owner).post("/api/v1/bots", {"game": GAME, "name": "bot"})
    assert (response.status_code, response.json()) == (422, {"detail": "file: Field required."})


def test_the_api_names_a_wrong_field_and_lists_the_games(owner, client_of):
    def detail(**changes):
        return client_of(owner).post("/api/v1/bots", fields(**changes)).json()["detail"]

    assert "game: There is no game 'chess'. Choose cheeky-monkey or hungry" in detail(game="chess")
    assert detail(name="a b").startswith("name: A name starts")


def test_downloaded_source_uploads_as_the_same_version(owner, client_of):
    client = client_of(owner)
    download = client.get(f"{active_version(owner).get_absolute_url()}source.zip")
    response = client.post("/api/v1/bots", fields(download.content, "bot-v1.zip"))
    assert (response.json()["version"], response.json()["status"]) == (1, "active")
