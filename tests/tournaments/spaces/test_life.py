"""Making, changing, archiving, copying, exporting and erasing a space."""

import io
import zipfile

import pytest
from django.apps import apps
from django.utils.html import strip_tags

from tests.support.cast import GAME, active_version, finish, ladder_match, program
from tests.tournaments.brackets.playing import run
from tournaments.brackets.models import Tournament
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.ladders.corrections import disqualify
from tournaments.ladders.models import Ladder
from tournaments.ladders.tasks import tend_ladders
from tournaments.matches.models import Match
from tournaments.members.models import ClassList
from tournaments.organising import erasing, making
from tournaments.organising.tasks import finish_erasing
from tournaments.players.models import Player
from tournaments.similarity.models import Handout
from tournaments.spaces.current import within
from tournaments.spaces.models import Space
from tournaments.submissions.models import Bot, Source
from tournaments.submissions.uploads import submit

API = "/api/v1/spaces"
JSON = "application/json"
OTHER_GAME = "hungry-monkey"


@pytest.fixture
def course(owner, rival):
    space = making.make(Space(slug="course", name="Course", games=[GAME]), owner)
    space.memberships.create(player=rival)
    return space


def play_a_year(space, owner, rival, shared_code=None):
    with within(space):
        versions = active_version(owner, code=shared_code), active_version(rival)
        ladder = Ladder.objects.get(slug=GAME)
        finish(ladder_match(ladder, *versions), 3)
        values = {"name": "Cup", "game": GAME, "deals": 1, "deadline": "2999-01-01T00:00"}
        cup = create_from_values(values, ["owner/bot", "rival/bot"], owner)
        start(cup, owner, wait=False)
        assert run(cup).status == "finished"
        disqualify(rival, "Copied", owner)
        ClassList.objects.create(name="Monday").players.add(rival)
        Handout.objects.create(name="given.py", digest="given", archive=program().pack())


def all_rows():
    ours = [model for model in apps.get_models() if model.__module__.startswith("tournaments.")]
    return {model: list(model._base_manager.order_by("pk").values_list("pk")) for model in ours}


@pytest.mark.sqlite_only
def test_a_new_space_has_a_ladder_for_each_of_its_games_and_no_other_game(staff, owner, client_of):
    wanted = {"slug": "ai", "name": "AI", "games": [GAME], "organiser": "OWNER"}
    made = client_of(staff).post(API, wanted, JSON)
    assert made.status_code == 201
    assert (made.json()["visibility"], made.json()["page"]) == ("members", "/spaces/ai/")

    organiser = client_of(owner)
    ladders = organiser.get(f"{API}/ai/ladders").json()
    assert [(one["slug"], one["table_size"]) for one in ladders] == [(GAME, 2)]
    assert [game["slug"] for game in organiser.get(f"{API}/ai/games").json()] == [GAME]
    refused = organiser.post(f"{API}/ai/ladders", {"slug": "x", "game": OTHER_GAME}, JSON)
    assert "is not played here" in refused.json()["detail"]

    assert organiser.patch(f"{API}/ai", {"games": [GAME, OTHER_GAME]}, JSON).status_code == 200
    assert organiser.get(f"{API}/ai/ladders/{OTHER_GAME}").status_code == 200


@pytest.mark.sqlite_only
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"slug": "main"}, "slug: A space with that address already exists."),
        ({"slug": "A b"}, "slug: Use small letters"),
        ({"games": ["chess"]}, "games: There is no open game “chess”."),
        ({"games": []}, "games: Choose at least one game."),
        ({"organiser": "nobody"}, "organiser: There is no player “nobody”."),
    ],
)
def test_a_refused_space_names_the_cause(change, cause, staff, client_of):
    answer = client_of(staff).post(API, {"slug": "ai", "name": "AI"} | change, JSON)
    assert (answer.status_code, Space.objects.count()) == (422, 1)
    assert answer.json()["detail"].startswith(cause)


@pytest.mark.sqlite_only
def test_staff_can_make_the_organisers_account_along_with_the_space(staff, client_of):
    fields = {"name": "Robot club", "games": GAME, "visibility": "members", "organiser": "emmy"}
    page = client_of(staff).post("/new-space/", fields | {"new_account": "on"}, follow=True)
    emmy = Player.objects.get(username="emmy")
    assert emmy.password_link.code in page.text
    assert emmy.memberships.values_list("space__slug", "role").get() == ("robot-club", "organiser")


@pytest.mark.sqlite_only
def test_a_spaces_quota_holds_only_there_and_only_staff_raise_it(course, owner, staff, client_of):
    organiser, more = client_of(owner), {"bots_per_player": 1000}
    assert organiser.patch(f"{API}/course", more, JSON).status_code == 422
    assert client_of(staff).patch(f"{API}/course", more, JSON).status_code == 200
    assert (
        organiser.patch(f"{API}/course", {"name": "Kept"}, JSON).json()["quotas"]["bots_per_player"]
        == 1000
    )
    organiser.patch(f"{API}/course", {"bots_per_player": 1}, JSON)

    def upload(address, name):
        file = io.BytesIO(program().pack())
        file.name = "bot.zip"
        return organiser.post(address, {"game": GAME, "name": name, "file": file}).status_code < 300

    uploads = [(f"{API}/course/bots", "a"), (f"{API}/course/bots", "b"), ("/api/v1/bots", "b")]
    assert [upload(*one) for one in uploads] == [True, False, True]


def test_an_archived_space_can_be_read_but_plays_and_changes_nothing(
    course, owner, rival, client_of
):
    organiser = client_of(owner)
    with within(course):
        ladder_match(Ladder.objects.get(), active_version(owner), active_version(rival))
        assert organiser.post(f"{API}/course/archive").json()["archived"]
        tend_ladders()
        assert not Match.objects.under_way()
    assert "is archived" in organiser.get(f"/spaces/course/ladders/{GAME}/").text
    assert "New announcement" not in organiser.get("/spaces/course/").text
    assert organiser.post(f"{API}/course/ladders/{GAME}/pause").status_code == 409
    assert organiser.post(f"/spaces/course/ladders/{GAME}/pause/").status_code == 409
    assert organiser.patch(f"{API}/course", {"name": "New"}, JSON).status_code == 422

    assert not organiser.post(f"{API}/course/reopen").json()["archived"]
    assert "New announcement" in organiser.get("/spaces/course/").text
    tend_ladders()
    with within(course):
        assert Match.objects.under_way()


@pytest.mark.sqlite_only
def test_the_server_works_on_while_its_first_space_is_archived(staff, client_of):
    client = client_of(staff)
    assert client.post("/api/v1/archive").status_code == 200
    assert client.post("/api/v1/tokens", {"label": "new"}, JSON).status_code == 201
    assert client.post(API, {"slug": "ai", "name": "AI", "games": [GAME]}, JSON).status_code == 201
    assert client.patch(f"{API}/ai", {"name": "Robots"}, JSON).status_code == 200
    assert client.delete(f"{API}/main").status_code == 422
    assert client.post("/accounts/logout/").status_code == 302


@pytest.mark.sqlite_only
def test_a_copy_has_the_set_up_but_no_people_results_or_dates(course, owner, rival, client_of):
    play_a_year(course, owner, rival)
    Space.objects.filter(pk=course.pk).update(bots_per_player=3)
    client_of(owner).post(f"{API}/course/copy", {"slug": "next", "name": "Next"}, JSON)

    copy = Space.objects.get(slug="next")
    assert (copy.copied_from, copy.games, copy.bots_per_player) == (course, [GAME], 3)
    assert list(copy.memberships.values_list("player__username", "role")) == [
        ("owner", "organiser")
    ]
    with within(copy):
        cup = Tournament.objects.get()
        assert (cup.slug, cup.deals, cup.status, cup.deadline) == ("cup", 1, "open", None)
        assert Ladder.objects.get().slug == GAME
        assert set(Bot.objects.values_list("owner__username", flat=True)) == {"house"}
        assert not Match.with_held.exists()
        assert not cup.entrants.exists()


@pytest.mark.sqlite_only
def test_an_organiser_cannot_copy_without_end(course, owner, staff, client_of, monkeypatch):
    def copy(player, slug):
        return client_of(player).post(f"{API}/course/copy", {"slug": slug, "name": slug}, JSON)

    monkeypatch.setattr(making, "MOST_OPEN_SPACES", 1)
    assert "Archive one" in copy(owner, "next").json()["detail"]
    client_of(owner).post(f"{API}/course/archive")
    copies = [copy(owner, "next"), copy(staff, "a"), copy(staff, "b")]
    assert [answer.status_code for answer in copies] == [201] * 3


def test_an_export_has_all_of_its_space_and_nothing_else(course, owner, rival, staff, client_of):
    play_a_year(course, owner, rival)
    disqualify(active_version(staff, "elsewhere").bot, "Too strong", staff)
    ClassList.objects.create(name="Friday").players.add(staff)
    archive = zipfile.ZipFile(
        io.BytesIO(client_of(owner).get(f"{API}/course/export.zip").getvalue())
    )
    assert set(archive.namelist()) >= {
        "space.json",
        "members.csv",
        f"ladders/{GAME}.csv",
        "tournaments/cup/standings.csv",
        "tournaments/cup/tournament.jsonl.gz",
        f"sources/{GAME}/rival/bot-v1.zip",
    }
    assert len(archive.read("matches.csv").splitlines()) == 1 + 2 * 2
    assert b"organiser" in archive.read("members.csv")
    assert b'"Monday","rival"' in archive.read("classes.csv")
    assert b'"owner","rival","","","Copied"' in archive.read("disqualifications.csv")
    assert b'"Joined as an organiser.","people","owner"' in archive.read("log.csv")
    assert b"Entered owner/bot" in archive.read("tournaments/cup/log.csv")
    [handout] = (name for name in archive.namelist() if name.startswith("handouts/"))
    assert zipfile.is_zipfile(archive.open(handout))
    assert not [name for name in archive.namelist() if b"staff" in archive.read(name)]


def test_erasing_leaves_the_server_as_it_was_before_the_space(
    owner, rival, ladder, client_of, monkeypatch
):
    shared = "print('in both spaces')"
    play_a_year(Space.objects.get(), owner, rival, shared)
    making.make(Space(slug="sister", name="Sister", games=[GAME]), rival)
    organiser = client_of(owner)
    before = all_rows()

    course = making.make(Space(slug="course", name="Course", games=[GAME]), owner)
    course.memberships.create(player=rival)
    play_a_year(course, owner, rival, shared)
    with within(course):
        submit(rival, GAME, "unchecked", program())
    assert "Archive Course first" in organiser.delete(f"{API}/course").json()["detail"]
    organiser.post(f"{API}/course/archive")
    assert organiser.delete(f"{API}/course").status_code == 204
    assert organiser.get("/spaces/course/").status_code == 404

    monkeypatch.setattr(erasing, "ROWS_AT_ONCE", 3)
    monkeypatch.setattr(erasing, "SECONDS_AT_ONCE", -1)  # one batch a turn, as after a crash
    finish_erasing()
    assert Space.objects.filter(pk=course.pk).exists()
    monkeypatch.setattr(erasing, "SECONDS_AT_ONCE", 1000)
    monkeypatch.setattr(erasing, "PAUSE_SECONDS", 1000)
    finish_erasing()
    assert all_rows() == before
    assert Source.objects.get(pk=program(shared).digest).archive


@pytest.mark.sqlite_only
def test_signing_in_leads_to_ones_space_whose_manual_names_it(course, rival, client):
    rival.set_password("secret")
    rival.save()
    signed_in = client.post("/accounts/login/", {"login": "rival", "password": "secret"})
    assert signed_in["Location"] == "/spaces/course/"
    for page in ("tools/", "docs/tutorial.md"):
        assert "http://testserver/spaces/course\n" in client.get(
            f"/spaces/course/{page}"
        ).text.replace("<", "\n")
    assert "/api/v1/spaces/course/bots" in client.get("/spaces/course/docs/api.md").text


@pytest.mark.sqlite_only
def test_one_arena_for_one_class_never_meets_the_word(staff, ladder, client_of):
    client = client_of(staff)
    for page in ("/", "/account/", "/settings/", "/ladders/", "/tournaments/new/", "/classes/"):
        assert "space" not in strip_tags(client.get(page).text).lower(), page
