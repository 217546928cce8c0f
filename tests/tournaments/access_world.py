"""An arena with one of everything that has an address, and a secret in every private place."""

from dataclasses import dataclass
from datetime import timedelta

from django.core.management.color import no_style
from django.db import connection
from django.utils import timezone

from engine.referee import MoveNote
from tests.support.cast import GAME, STARTER, active_version, finish, ladder_match
from tests.support.members import listed_player, put_on_list
from tests.support.spaces import make_space
from tests.tournaments.brackets.playing import run
from tournaments.brackets.models import Tournament
from tournaments.brackets.running import controls
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.games.models import KnownGame
from tournaments.ladders import corrections, lifecycle
from tournaments.ladders.models import Ladder, Rating
from tournaments.matches.models import Match, SeatLog
from tournaments.members.importing.preview import Preview
from tournaments.members.models import ClassList, Invitation
from tournaments.players import mail, password_links
from tournaments.players.models import Player, Token
from tournaments.tables.playing import open_table
from tournaments.tools import wheel

PASSWORD = "ripe-bananas-only"
HELD_MATCH = 7_391_846  # a number that no page holds by chance
ENTRANTS = ["owner/bot", "rival/bot"]


@dataclass
class World:
    players: dict
    names: dict  # what the table's {braces} stand for
    secrets: dict  # each text, and the audience that may read it


def build():
    players = {
        name: Player.objects.create_user(name, password=PASSWORD, is_staff=name == "staff")
        for name in ("rival", "owner", "staff")
    }
    world = World(players, {"game": GAME, "password": PASSWORD, "wheel": wheel.FILENAME}, {})
    for part in (_accounts, _ladders, _tables, _tournaments, _spaces):
        part(world, **players)
    world.secrets |= dict.fromkeys(Match.with_held.values_list("seed", flat=True), "nobody")
    return world


def _spaces(world, **_):
    make_space("quiet", games=[GAME])
    make_space("old", games=[], archived_at=timezone.now())


def _accounts(world, owner, **_):
    private = {"real_name": "secret-name", "student_id": "secret-student-id"}
    Player.objects.filter(pk=owner.pk).update(email="secret@mail.test")
    put_on_list(owner, **private)
    pupil = listed_player("pupil", made_account=True)
    password_links.issue_links([pupil])
    group = ClassList.objects.create(name="Class")
    group.players.add(owner, pupil, Player.objects.create_user("locked-out"))
    invitation = Invitation.objects.create(expires_at=timezone.now() + timedelta(days=1))
    token = Token.objects.issue(owner, "secret-token-label")
    world.names |= {
        "owner": owner.pk,
        "class": group.pk,
        "invitation": invitation.pk,
        "invitation_code": invitation.code,
        "token": owner.tokens.get().pk,
        "link": pupil.password_link.code,
        "reset": mail._reset_path(pupil),
        "preview": Preview.of_file("New", b"Name\nEmmy Noether").sealed,
    }
    for_staff = [*private.values(), invitation.code, pupil.password_link.code]
    world.secrets |= dict.fromkeys(for_staff, "staff")
    world.secrets |= {"secret@mail.test": "owner+staff", "secret-token-label": "owner"}
    world.secrets |= {token: "nobody", owner.password: "nobody"}


def _ladders(world, owner, rival, staff):
    lifecycle.open_first_ladders()
    KnownGame.objects.create(slug="old", title="Old", installed=False, retired=True)
    world.names["old_game"] = "old"
    ladder = Ladder.objects.get(slug=GAME)
    retired = active_version(owner)
    own = active_version(owner, code=f"{STARTER.read_text()}# secret-source\n")
    own.log = "secret-check-log"
    own.save()
    rivals = active_version(rival)
    active_version(staff)
    rated, void = (
        finish(ladder_match(ladder, own, rivals), 30, crashes={own.pk: 1}) for _ in range(2)
    )
    corrections.void_match(void, "A test", staff)
    banned = corrections.disqualify(active_version(rival, "banned").bot, "A test", staff)
    Rating.objects.filter(version=own).update(paused_by=rated.pk)
    _plant_log(rated, own)
    Match.objects.filter(pk=ladder_match(ladder, own, rivals).pk).update(status="parked")
    for slug, action in [("paused", lifecycle.pause_ladder), ("final", lifecycle.close_ladder)]:
        lifecycle.open_ladder(other := Ladder(slug=slug, game=GAME))
        action(other)
    world.names |= {"bot": f"bots/{GAME}/owner/bot", "bot_id": own.bot_id, "retired": retired.pk}
    world.names |= {"rated": rated.pk, "void": void.pk, "banned": banned.pk, "active": own.pk}
    planted = ["source", "check-log", "match-log", "note", "move-log", "fault"]
    world.secrets |= {f"secret-{name}": "owner+staff" for name in planted}


def _plant_log(match, version):
    seat = match.seats.get(version=version)
    seat.faults, seat.logged = {"crash": 1}, True
    seat.save()
    fault = {"kind": "crash", "deal": 0, "leg": 0, "at": 1, "explanation": "secret-fault"}
    log = SeatLog(seat=seat, text="secret-match-log", faults=[fault])
    log.write_moves([MoveNote(0, 0, 0, 1.0, "secret-note", "secret-move-log")])
    log.save()


def _tables(world, owner, rival, **_):
    opponents = [rival.bots.get(name="bot").versions.get()]
    table, ended = (open_table(owner, GAME, opponents, first=True) for _ in range(2))
    state = ended.state()
    world.names |= {"table": table.pk, "ended": ended.pk}
    world.names["action"] = table.state().legal_actions()[0]
    world.secrets[table.seed] = "nobody"
    while not state.over:
        state.apply(state.legal_actions()[-1])
    ended.advance(state, [])


def _tournaments(world, owner, staff, **_):
    def set_up(name, *actions, **values):
        values |= {"name": name, "game": GAME, "deals": 1}
        tournament = create_from_values(values, ENTRANTS, staff)
        for action in actions:
            action(tournament, staff)
        return tournament

    run(set_up("done", controls.start))
    match = Match.objects.filter(tournament__slug="done").latest("pk")
    _plant_log(match, owner.bots.get().versions.get(number=2))
    Match.objects.create(pk=HELD_MATCH - 1, status="cancelled", **match.terms())
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Match]):
            cursor.execute(statement)
    held = run(set_up("held", controls.start, hold=True))
    live = run(set_up("live", controls.start), rounds=0)
    paused = set_up("paused", controls.start, controls.pause)
    tomorrow = timezone.now() + timedelta(days=1)
    waiting = set_up("open", entry="invitation", deadline=f"{tomorrow:%Y-%m-%dT%H:%M}")
    waiting.admissions.create(player=owner)
    starting = set_up("starting")
    starting.entered_classes.create(class_list=ClassList.objects.get())
    Tournament.objects.filter(pk=starting.pk).update(status="starting")
    world.names |= {"match": match.pk, "held": HELD_MATCH, "code": waiting.invitation}
    world.secrets |= {str(HELD_MATCH): "staff", waiting.invitation: "staff"}
    world.secrets |= {tournament.secret_seed: "nobody" for tournament in (held, live, paused)}
