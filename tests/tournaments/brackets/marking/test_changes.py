"""Marks when teams, more time or the tournament for the place change after the start."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from tests.support.cast import GAME
from tournaments.brackets.models import Batch
from tournaments.brackets.running import controls
from tournaments.brackets.setup.setting_up import create_from_values, delete
from tournaments.members.teams import forming
from tournaments.members.teams.changing import change_team, make_team
from tournaments.players.models import Player
from tournaments.teams.models import TeamRules


def test_a_mark_and_its_replays_keep_to_the_team_of_the_start(
    course, marks, post, client_of, staff
):
    ada, bob, cy = map(Player.objects.create_user, ("ada", "bob", "cy"))
    red = make_team("red", [ada, bob], by=None)
    course.upload("ada", "strong")
    course.upload("cy", "weak")
    course.start()
    course.mark()
    post("release")
    new = Player.objects.create_user("new")
    change_team(red, players=[bob, cy, new], by=staff)

    assert marks("mark") == {"ada": (80,), "bob": (80,), "cy": (0,), "new": (0,)}
    of_red, of_cy = (Batch.objects.filter(attempt__owner=pk)[0].match_id for pk in (red.pk, cy.pk))

    def opens(player):
        pages = (f"/matches/{match}/" for match in (of_red, of_cy))
        return [client_of(player).get(page).status_code == 200 for page in pages]

    assert list(map(opens, (ada, cy, new))) == [[True, False], [False, True], [False, False]]
    assert "team has changed" in client_of(ada).get("/tournaments/cup/mark/").text
    assert "team has changed" not in client_of(bob).get("/tournaments/cup/mark/").text


@pytest.mark.sqlite_only
def test_a_team_is_fixed_while_its_uploads_can_count(course, post, client_of, staff):
    forming.set_rules(TeamRules(size=2), by=staff)
    ada = course.upload("ada", "fair").bot.owner
    ill = Player.objects.create_user("ill")
    course.start()
    post("extend", player="ill", until=(timezone.now() + timedelta(days=1)).isoformat())
    red = forming.form_team(ada, "red")
    with pytest.raises(ValidationError, match="Uploads for Cup still count"):
        forming.join(ill, red.code)
    assert 'id="upload"' in client_of(ill).get("/tournaments/cup/").text
    change_team(red, players=[ada, ill], by=staff)
    page = client_of(ill).get("/tournaments/cup/").text
    assert ("team has changed" in page, 'id="upload"' in page) == (True, False)


@pytest.mark.sqlite_only
def test_more_time_with_no_upload_is_no_final_zero_and_can_be_shortened(course, marks, post):
    course.upload("ada", "fair")
    Player.objects.create_user("ill")
    course.start()
    post("extend", player="ill", until=(course.deadline + timedelta(days=365)).isoformat())
    course.mark()
    post("release")
    assert marks("final", "note") == {"ada": (True, ""), "ill": (False, "Has more time")}

    course.upload("ill", "strong", days=1)
    course.mark()
    post("extend", player="ill", until=(course.deadline + timedelta(days=1.2)).isoformat())
    assert course.mark().deals_shown_at
    assert marks("mark", "final")["ill"] == (80, True)


@pytest.mark.sqlite_only
@pytest.mark.parametrize("end", [controls.cancel, lambda final, _: delete(final)])
def test_a_place_that_nobody_can_get_is_no_part_of_the_full_mark(course, client_of, staff, end):
    final = create_from_values({"name": "Final", "game": GAME}, [], staff)
    course.set_up(place_in="final", place_mark=20)

    def full_mark():
        return client_of(staff).get("/api/v1/tournaments/cup/marks.json").json()["full_mark"]

    assert full_mark() == 100
    end(final, staff)
    assert full_mark() == 80
