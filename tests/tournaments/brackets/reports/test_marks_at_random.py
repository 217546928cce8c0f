"""Whatever pupils and their teacher do, the marks agree with a plain account of the rules."""

import random
from dataclasses import dataclass, field
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.cast import GAME, active_version
from tests.tournaments.brackets.classroom import end_check, enrol, marks, upload
from tournaments.brackets.models import Tournament
from tournaments.erasure.deletion import delete_account
from tournaments.members.models import RosterEntry
from tournaments.players.models import Player
from tournaments.submissions.models import Version
from tournaments.submissions.retiring import retire_bot

ACTIONS = {
    "upload": 12,
    "check": 4,
    "enter": 4,
    "withdraw": 2,
    "remove": 1,
    "retire": 2,
    "join": 2,
    "leave": 0.5,
    "delete": 0.5,
    "seed": 1,
    "extend": 1,
}
STEPS, DEADLINE = 60, 48


@dataclass
class Upload:
    version: Version
    in_time: bool
    passed: bool | None = None
    before_leaving: bool = False

    @property
    def bot(self):
        return self.version.bot.name


@dataclass
class Pupil:
    player: Player
    name: str
    uploads: list[Upload] = field(default_factory=list)
    retired: set[str] = field(default_factory=set)
    chosen: str | None = None
    is_member: bool = True
    is_deleted: bool = False
    has_time: bool = True

    @property
    def playing(self):
        working = [u for u in self.uploads if u.passed and u.in_time and u.bot not in self.retired]
        of_choice = [one for one in working if one.bot == self.chosen]
        by_itself = [one for one in working if self.is_member and not one.before_leaving]
        return None if self.is_deleted else (of_choice or by_itself or [None])[-1]

    @property
    def entered(self):
        return self.playing.bot if self.playing else self.chosen

    def can_enter(self, bot):
        verdicts = {one.passed for one in self.uploads if one.bot == bot}
        return None in verdicts or (True in verdicts and bot not in self.retired)

    def take_out(self, bot, *, may_be_replaced=False):
        if self.is_member and bot == self.entered and not may_be_replaced:
            for one in self.uploads:
                one.before_leaving = True
        if bot == self.chosen:
            self.chosen = None


class Lesson:
    """Each action is done to the arena, and noted on the pupil."""

    def __init__(self, chance, post, organiser):
        self.chance, self.post, self.organiser = chance, post, organiser
        self.pupils, self.is_closed = [], False

    def step(self):
        [action] = self.chance.choices(list(ACTIONS), list(ACTIONS.values()))
        present = [pupil for pupil in self.pupils if not pupil.is_deleted]
        getattr(self, action)(self.chance.choice(present)) if present else self.join()

    def close(self):
        Tournament.objects.update(deadline=timezone.now())
        self.is_closed = True
        for pupil in self.pupils:
            pupil.has_time = False

    def join(self, _=None):
        player = enrol(f"p{len(self.pupils):02}")
        self.pupils.append(
            Pupil(player, RosterEntry.of(player).real_name, has_time=not self.is_closed)
        )

    def leave(self, pupil):
        pupil.player.class_lists.clear()
        pupil.is_member = False

    def delete(self, pupil):
        delete_account(pupil.player)
        pupil.is_deleted, pupil.chosen = True, None

    def upload(self, pupil):
        version = upload(pupil.player, self.chance.choice(["one", "two", "three"]))
        pupil.uploads.append(Upload(version, pupil.has_time))
        if self.chance.random() < 0.7:
            self.check(pupil)

    def check(self, pupil):
        for one in pupil.uploads:
            if one.passed is None:
                one.passed = self.chance.random() < 0.7
                end_check(one.version, "" if one.passed else "crash")
                if one.passed:
                    pupil.retired.discard(one.bot)

    def enter(self, pupil):
        if not pupil.uploads:
            return
        bot = self.chance.choice(pupil.uploads).bot
        has_room = pupil.chosen in (None, bot) or not pupil.can_enter(pupil.chosen)
        is_allowed = pupil.has_time and has_room and pupil.can_enter(bot)
        answer = self.post("enter", pupil.player, bot=f"{pupil.player}/{bot}")
        assert answer.status_code == (200 if is_allowed else 422)
        if is_allowed:
            pupil.chosen = bot
            for one in pupil.uploads:
                one.before_leaving = False

    def withdraw(self, pupil):
        if bot := pupil.entered:
            answer = self.post("withdraw", pupil.player, bot=f"{pupil.player}/{bot}")
            assert answer.status_code == 200
            pupil.take_out(bot)

    def remove(self, pupil):
        if bot := pupil.entered:
            sent = {"remove": f"{pupil.player}/{bot}", "confirmed": "yes"}
            self.organiser.post("/tournaments/cup/manage/entrants/", sent)
            pupil.take_out(bot)

    def retire(self, pupil):
        if pupil.uploads:
            self.check(pupil)
            bot = self.chance.choice(pupil.uploads).version.bot
            retire_bot(bot, pupil.player)
            pupil.take_out(bot.name, may_be_replaced=pupil.has_time)
            pupil.retired.add(bot.name)

    def seed(self, pupil):
        if pupil.playing:
            sent = {str(pupil.playing.version.bot_id): "1"}
            self.organiser.post("/tournaments/cup/manage/entrants/", sent)

    def extend(self, pupil):
        if self.is_closed:
            until = (timezone.now() + timedelta(hours=1)).isoformat()
            assert self.post("extend", player=str(pupil.player), until=until).status_code == 200
            pupil.has_time = True
            for one in pupil.uploads:
                one.in_time = True


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.one_case_on_postgresql
def test_every_member_has_one_row_and_the_right_upload_plays(
    seed, post, client_of, staff, owner, rival
):
    organiser = client_of(staff)
    lesson = Lesson(random.Random(seed), post, organiser)
    for _ in range(4):
        lesson.join()
    others = [str(active_version(player).bot) for player in (owner, rival)]
    post("", name="Cup", game=GAME, entry="open", entrants=others, classes=["9B"])
    for step in range(STEPS):
        lesson.close() if step == DEADLINE else lesson.step()

    playing = {pupil.name: pupil.playing.version for pupil in lesson.pupils if pupil.playing}
    with_a_row = {pupil.name for pupil in lesson.pupils if pupil.is_member or pupil.chosen}
    absent = with_a_row - set(playing)
    before = organiser.get("/api/v1/tournaments/cup").json()
    started = post("start-without-waiting").json()
    for answer in (before, started):
        versions = {entrant["bot"]: entrant["version"] for entrant in answer["entrants"]}
        assert versions == dict.fromkeys(others, 1) | {
            str(version.bot): version.number for version in playing.values()
        }
        assert sorted(one["real_name"] for one in answer["absent"]) == sorted(absent)

    for pupil in lesson.pupils:
        if pupil.is_member and not pupil.is_deleted:
            lesson.chance.choice([lesson.leave, lesson.delete, lesson.upload])(pupil)
    rows, page = marks(organiser), organiser.get("/tournaments/cup/manage/").text
    assert set(rows) == with_a_row | {"owner", "rival"}
    assert {name for name, row in rows.items() if row["status"] == "absent"} == absent
    assert all(rows[name]["version"] == version.number for name, version in playing.items())
    assert {pupil.name for pupil in lesson.pupils if f">{pupil.name}" in page} == with_a_row
