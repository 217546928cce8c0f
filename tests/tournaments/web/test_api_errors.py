import pytest
from django.core.exceptions import ValidationError

from tests.support.cast import GAME, STARTER
from tournaments.submissions import api as submissions

JSON = "application/json"
FORM = "multipart/form-data; boundary=x"
FIELD = '--x\r\nContent-Disposition: form-data; name="name"\r\n\r\n{}\r\n--x--\r\n'


@pytest.mark.parametrize(
    ("method", "path", "content_type", "body", "status", "words"),
    [
        ("GET", "/api/", JSON, "", 404, "/api/v1/docs lists them"),
        ("GET", "/api/v1/", JSON, "", 404, "/api/v1/docs lists them"),
        ("POST", "/api/v1/nope", JSON, "", 404, "no such route"),
        ("GET", "/api/v1/ladders/", JSON, "", 404, "Leave out the slash"),
        ("PUT", "/api/v1/bots", JSON, "", 405, "takes GET or POST, not PUT"),
        ("GET", f"/api/v1/bots/{GAME}/nobody/bot", JSON, "", 404, "There is no such bot."),
        ("GET", f"/api/v1/matches/{10**30}", JSON, "", 404, "There is no such match."),
        ("GET", "/api/v1/matches?limit=201", JSON, "", 422, "limit: "),
        ("GET", "/api/v1/matches?bot=%00", JSON, "", 400, "null character"),
        ("POST", "/api/v1/ladders", JSON, "{}", 403, "organisers only"),
        ("POST", "/api/v1/bots", "multipart/form-data", "x", 400, "form cannot be read"),
        ("POST", "/api/v1/bots", FORM, "--x\r\nnonsense", 422, "file: Field required."),
        ("POST", "/api/v1/bots", FORM, FIELD.format("\0"), 422, "name: Null characters"),
        ("POST", "/api/v1/tokens", JSON, "{", 400, "cannot be read as JSON"),
        ("POST", "/api/v1/tokens", JSON, r'{"label": "a\u0000"}', 422, "label: Null characters"),
        ("POST", "/api/v1/tokens", JSON, r'{"label": "\ud800 alone"}', 422, "surrogate"),
        ("POST", "/api/v1/tokens", JSON, '{"label": 1}', 422, "label: "),
        pytest.param("POST", "/api/v1/tokens", JSON, "[" * 10**5, 400, "recursion", id="deep"),
        pytest.param("POST", "/api/v1/tokens", JSON, " " * 3 * 10**6, 413, "too big", id="big"),
    ],
)
def test_every_error_is_one_sentence_in_json(
    owner, client_of, method, path, content_type, body, status, words
):
    response = client_of(owner).generic(method, path, body, content_type)
    assert (response.status_code, list(response.json())) == (status, ["detail"])
    assert words in response.json()["detail"]


def test_json_may_have_a_byte_order_mark_or_spell_out_an_escape(owner, client_of):
    response = client_of(owner).post("/api/v1/tokens", "\ufeff" + r'{"label":"\\u0000"}', JSON)
    assert response.json()["label"] == r"\u0000"


def test_a_wrong_token_is_refused_even_on_a_public_route(db, client):
    response = client.get("/api/v1/games", headers={"Authorization": "Bearer stale"})
    assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")


@pytest.fixture
def upload_that_raises(owner, client_of, monkeypatch):
    def upload(error):
        def submit(*_, **__):
            raise error

        monkeypatch.setattr(submissions, "submit", submit)
        client = client_of(owner)
        client.raise_request_exception = False
        with STARTER.open() as file:
            return client.post("/api/v1/bots", {"game": GAME, "name": "bot", "file": file})

    return upload


def test_a_server_error_has_the_shape_and_keeps_its_cause_to_the_log(upload_that_raises, caplog):
    response = upload_that_raises(RuntimeError("a secret"))
    assert response.status_code == 500
    assert "secret" not in response.json()["detail"]
    assert "a secret" in caplog.text


def test_a_spent_quota_says_when_to_try_again(upload_that_raises):
    response = upload_that_raises(ValidationError("Later.", "rate", {"retry_after": 99.5}))
    assert (response.status_code, response["Retry-After"]) == (429, "100")
    assert response.json() == {"detail": "Later."}


def test_pages_keep_their_own_errors(db, client):
    assert "404.html" in [template.name for template in client.get("/nope").templates]
