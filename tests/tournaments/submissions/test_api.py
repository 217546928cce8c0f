from tests.support.cast import GAME, active_version, program
from tournaments.jobs.models import Host
from tournaments.submissions.uploads import submit


def test_a_players_bots_name_the_version_that_plays_and_the_newest(owner, rival, client_of):
    active_version(owner), active_version(rival)
    submit(owner, GAME, "bot", program())
    [bot] = client_of(owner).get("/api/v1/me/bots").json()["items"]
    assert (bot["bot"], bot["game"], bot["active"]["version"]) == ("owner/bot", GAME, 1)
    assert (bot["newest"]["version"], bot["newest"]["status"]) == (2, "checking")


def test_anyone_finds_bots_in_a_fixed_number_of_queries(
    owner, rival, client, django_assert_num_queries
):
    active_version(owner, "one"), active_version(owner, "two", game="hungry-monkey")
    active_version(rival, "one")

    def found(query):
        with django_assert_num_queries(4):
            return [bot["bot"] for bot in client.get(f"/api/v1/bots?{query}").json()["items"]]

    assert found("") == ["rival/one", "owner/two", "owner/one"]
    assert found(f"owner=OWNER&game={GAME}") == ["owner/one"]
    assert found("name=One") == ["rival/one", "owner/one"]


def test_anyone_lists_versions_without_their_private_parts(owner, client):
    active_version(owner), active_version(owner)
    versions = client.get(f"/api/v1/bots/{GAME}/owner/bot/versions").json()["items"]
    assert [(each["version"], each["status"]) for each in versions] == [
        (2, "active"),
        (1, "retired"),
    ]
    assert set(versions[0]) == {"version", "language", "status", "created_at"}


def test_the_games_and_the_workers_languages_are_listed(db, client):
    games = {game["slug"]: game["table_sizes"] for game in client.get("/api/v1/games").json()}
    assert games[GAME] == [2, 3, 4, 5, 6]
    python = {"version": "3.11.2", "libraries": {"numpy": "1.24.2"}}
    Host.objects.create(name="worker", languages={"python": python})
    offers = {offer["slug"]: offer for offer in client.get("/api/v1/languages").json()}
    assert offers["python"]["libraries"] == ["numpy 1.24.2"]
    assert offers["rust"]["versions"] == []
