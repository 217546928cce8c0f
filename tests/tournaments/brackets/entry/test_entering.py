from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.cast import GAME, active_version, program
from tests.support.members import listed_player
from tests.tournaments.brackets.playing import run
from tournaments.brackets.models import Tournament
from tournaments.brackets.running.starting import start_those_due
from tournaments.brackets.setup.house_cup import open_house_cup
from tournaments.ladders.roster import enter_new_versions
from tournaments.members.models import ClassList
from tournaments.players.accounts import house_player
from tournaments.players.models import Player
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.uploads import submit, submit_version

HOUR = timedelta(hours=1)


def upload(name):
    return submit(Player.objects.get(username=name), GAME, "bot", program())


def end_check(version, reason=""):
    record_verdict(version, reason=reason, log="")
    version.submissions.update(status="done")


def pass_deadline(*fields):
    Tournament.objects.update(**dict.fromkeys(["deadline", *fields], timezone.now()))


def versions(shown):
    return {entrant["bot"]: entrant["version"] for entrant in shown()["entrants"]}


def test_a_player_enters_and_withdraws_on_the_page(set_up, owner, client_of, shown):
    set_up()
    player = client_of(owner)
    for name in ("one", "two"):
        active_version(owner, name)
    assert "Enter one" in player.get("/tournaments/cup/").text
    player.post("/tournaments/cup/enter/", {"bot": "owner/one"})
    second = player.post("/tournaments/cup/enter/", {"bot": "owner/two"}, follow=True)
    assert "Each player may enter 1" in second.text
    assert versions(shown) == {"owner/one": 1}
    player.post("/tournaments/cup/withdraw/", {"bot": "owner/one", "confirmed": "yes"})
    assert versions(shown) == {}


@pytest.mark.parametrize("way", ["page", "api"])
def test_no_limit_binds_staff_on_the_page_or_in_the_api(set_up, owner, staff, post, client_of, way):
    tournament, client = set_up(), client_of(staff)
    bots = {active_version(*whose).bot for whose in [(staff, "one"), (staff, "two"), (owner,)]}
    pass_deadline()
    assert "Enter one" in client.get("/tournaments/cup/").text
    for name in ("one", "two", "owner/bot"):
        if way == "page":
            client.post("/tournaments/cup/enter/", {"bot": name})
        else:
            post("enter", staff, bot=name)
    assert {entrant.bot for entrant in tournament.entrants.all()} == bots


def test_a_player_enters_only_their_own_bots_and_only_in_time(set_up, owner, rival, post):
    set_up()
    active_version(owner)
    assert post("enter", rival, bot="owner/bot").status_code == 403
    pass_deadline()
    assert post("enter", owner, bot="owner/bot").json()["detail"] == "Entry has closed."


def test_the_invitation_link_lets_a_player_in_and_stays_with_staff(
    set_up, owner, staff, post, client_of, shown
):
    tournament = set_up(entry="invitation")
    active_version(owner)
    player, link = client_of(owner), f"/tournaments/cup/invitation/{tournament.invitation}/"
    assert link in client_of(staff).get("/tournaments/cup/manage/").text
    assert "Accept the invitation" in player.get(link).text
    assert "by invitation" in post("enter", owner, bot="owner/bot").json()["detail"]
    assert post("enter", owner, bot="owner/bot", invitation="guess").status_code == 403
    page = player.post(link, follow=True).text
    assert player.get(link).url == "/tournaments/cup/"
    answer = post("enter", owner, bot="owner/bot")
    assert versions(shown) == {"owner/bot": 1}
    assert tournament.invitation not in page + answer.text + str(shown())


def test_the_version_that_counts_is_the_last_to_be_uploaded_in_time_that_passes(set_up, shown):
    tournament = set_up(4)
    first_of_d = tournament.entrants.get(bot__owner__username="d").bot.versions.get()
    slow, broken = upload("a"), upload("b")
    end_check(upload("d"))
    submit_version(first_of_d)
    pass_deadline("starts_at")
    end_check(upload("c"))

    for version, reason in [(broken, "crash"), (slow, "")]:
        start_those_due()
        assert shown()["status"] == "starting"
        end_check(version, reason)
    start_those_due()
    assert shown()["status"] == "running"
    end_check(upload("b"))
    assert versions(shown) == {"a/bot": 2, "b/bot": 1, "c/bot": 1, "d/bot": 1}


def test_a_player_is_told_whether_an_upload_was_in_time(set_up, client_of):
    set_up(2)
    player, version = client_of(Player.objects.get(username="a")), upload("a")
    pass_deadline()
    page = player.get("/tournaments/cup/").text
    assert f"{version} came in time" in page
    assert "after the deadline" not in page
    upload("a")
    assert "after the deadline does not count" in player.get("/tournaments/cup/").text


def test_an_extension_counts_for_one_player_and_the_start_waits_for_it(set_up, post, shown):
    tournament = set_up(2)
    pass_deadline()
    assert post("extend", player="a", until=(timezone.now() + HOUR).isoformat()).status_code == 200
    assert post("start").json()["status"] == "starting"
    for name in "ab":
        end_check(upload(name))
    start_those_due()
    assert shown()["status"] == "starting"
    tournament.admissions.update(extension=timezone.now())
    start_those_due()
    assert (shown()["status"], versions(shown)) == ("running", {"a/bot": 2, "b/bot": 1})


def test_a_parked_check_is_shown_and_need_not_be_waited_for(set_up, post, shown, client_of, staff):
    set_up(2)
    upload("a").submissions.update(status="parked", error="HostError: no memory")
    assert "no memory" in post("start").json()["problems"][0]
    assert "no memory" in client_of(staff).get("/tournaments/cup/manage/").text
    assert post("start-without-waiting").json()["status"] == "running"
    assert versions(shown)["a/bot"] == 1


def test_a_start_that_comes_with_too_few_entrants_tells_staff_why(set_up, client_of, staff, shown):
    set_up(1, entry="open")
    pass_deadline("starts_at")
    start_those_due()
    assert (shown()["status"], shown()["starts_at"]) == ("open", None)
    assert "Needs you" in client_of(staff).get("/tournaments/").text
    assert "and this one has 1." in client_of(staff).get("/tournaments/cup/manage/").text


@pytest.fixture
def class_entered(set_up, bots, client_of, staff):
    bots(2)
    for name in ("late", "never"):
        listed_player(name, real_name=f"Pupil {name}")
    class_list = ClassList.objects.create(name="9B")
    class_list.players.set(Player.objects.exclude(is_staff=True))
    tournament = set_up(entry="invitation")
    address = "/tournaments/cup/manage/entrants/add/"
    client_of(staff).post(address, {"enter-class_list": class_list.pk})
    return tournament


def test_a_whole_class_is_entered_even_before_it_has_bots(class_entered, client_of, staff, post):
    organiser = client_of(staff)
    assert "Pupil late" in organiser.get("/tournaments/cup/manage/").text
    end_check(upload("late"))
    active_version(Player.objects.get(username="a"), "newer")
    bots = {entrant["bot"] for entrant in post("start").json()["entrants"]}
    assert bots == {"a/newer", "b/bot", "late/bot"}
    run(class_entered)
    last = organiser.get("/tournaments/cup/standings.json").json()[-1]
    assert (last["real_name"], last["status"]) == ("Pupil never", "absent")


def test_the_form_enters_every_player_with_a_bot_and_the_house(bots, staff, client_of, shown):
    bots(2)
    active_version(house_player(), "greedy")
    values = {"name": "Cup", "game": GAME, "enter-everyone": "on", "enter-house": "on"}
    organiser = client_of(staff)
    refused = organiser.post("/tournaments/new/", values | {"enter-bots": "ghost/bot"})
    assert "There is no bot" in refused.text
    organiser.post("/tournaments/new/", values)
    assert set(versions(shown)) == {"a/bot", "b/bot", "house:greedy"}


def test_a_pupil_who_withdraws_is_not_entered_again(class_entered, post, shown):
    post("withdraw", Player.objects.get(username="a"), bot="a/bot")
    assert versions(shown) == {"b/bot": 1}


def test_seeds_follow_elo_until_staff_set_them_by_hand(ladder, set_up, shown, client_of, staff):
    tournament = set_up(4, seeding="elo")
    enter_new_versions(ladder)
    for name, elo in [("b", 1400), ("c", 1700), ("d", 1450)]:
        ladder.ratings.filter(version__bot__owner__username=name).update(elo=elo, matches=9)
    end_check(upload("c"))
    assert [bot[0] for bot in versions(shown)] == list("cdba")
    last = tournament.entrants.get(bot__owner__username="a").bot_id
    client_of(staff).post("/tournaments/cup/manage/entrants/", {str(last): "2"})
    assert [bot[0] for bot in versions(shown)] == list("cadb")


def test_random_seeds_are_drawn_at_the_start(set_up, post, shown):
    set_up(14, seeding="random")
    assert {entrant["seed"] for entrant in shown()["entrants"]} == {None}
    drawn = [entrant["bot"] for entrant in post("start").json()["entrants"]]
    assert drawn != sorted(drawn)


def test_withdrawing_a_bot_that_is_not_entered_leaves_its_owner_in(class_entered, post, shown):
    pupil = Player.objects.get(username="a")
    active_version(pupil, "newer")
    assert "not entered" in post("withdraw", pupil, bot="a/bot").json()["detail"]
    assert "a/newer" in versions(shown)


def test_the_house_cup_is_held_once(db):
    for name in ("greedy", "random"):
        active_version(house_player(), name)
    open_house_cup()
    start_those_due()
    open_house_cup()
    assert run(Tournament.objects.get()).status == "finished"
