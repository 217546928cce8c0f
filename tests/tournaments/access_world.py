"""An arena with one of everything that has an address, and a secret in every private place."""

from dataclasses import dataclass
from datetime import timedelta

from django.core.management.color import no_style
from django.db import connection
from django.utils import timezone

from engine.referee import MoveNote
from tests.support.cast import GAME, STARTER, active_version, finish, ladder_match
from tests.support.members import listed_player, put_on_list
from tests.support.spaces import first_space, make_space
from tests.tournaments.access_notices import add_notices
from tests.tournaments.access_similarity import add_similarity
from tests.tournaments.brackets.marking.playing import mark_all
from tests.tournaments.brackets.playing import run
from tournaments.brackets.marking.changes import override
from tournaments.brackets.models import Tournament
from tournaments.brackets.running import controls
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.games.models import KnownGame
from tournaments.ladders import corrections, lifecycle
from tournaments.ladders.models import Ladder, Rating
from tournaments.matches.models import Match, SeatLog
from tournaments.members import custody, log
from tournaments.members.importing.preview import Preview
from tournaments.members.models import ClassList, Invitation
from tournaments.members.roles import give_role
from tournaments.members.teams import changing
from tournaments.notices.models import Announcement
from tournaments.players import mail
from tournaments.players.models import Player, Token
from tournaments.spaces.current import within
from tournaments.spaces.models import Space
from tournaments.tables.playing import open_table
from tournaments.teams.models import TeamRules
from tournaments.teams.owners import owner_for
from tournaments.tools import wheel

PASSWORD = "ripe-bananas-only"
HELD_MATCH = 7_391_846  # times the space's id: a number that no page holds by chance
READERS = "owner+assistants"
ENTRANTS = ["owner/bot", "rival/bot"]


@dataclass
class World:
    """What one space holds."""

    space: Space
    players: dict  # by the table's kinds of visitor
    names: dict  # what the table's {braces} stand for
    secrets: dict  # each text, and the audience that may read it

    def secret(self, name, audience):
        text = f"secret-{name}-of-{self.space.slug}"
        self.secrets[text] = audience
        return text


def build():
    """Fill the first space, and make the things that are the server's."""
    players = {
        name: Player.objects.create_user(name, password=PASSWORD, is_staff=name == "staff")
        for name in ("rival", "owner", "teammate", "staff", "assistant", "organiser")
    }
    names = {"game": GAME, "password": PASSWORD, "wheel": wheel.FILENAME}
    world = World(first_space(), players, names, {})
    _fill(world)
    _accounts(world, **players)
    _spaces(world, **players)
    add_notices(world, **players)
    return world


def build_private(first):
    """Fill a private space likewise. Only the members and the staff are the same people."""
    rival, owner = first.players["rival"], first.players["owner"]
    players = first.players | {
        role: Player.objects.create_user(f"course-{role}", password=PASSWORD)
        for role in ("assistant", "organiser")
    }
    active_version(players["organiser"])  # as any member of the first space may
    space = make_space("course", rival, owner, players["teammate"], name="secret-space-name")
    world = World(space, players, dict(first.names), {space.name: "members"})
    with within(space):
        _fill(world)
        world.names["announcement"] = Announcement.objects.create(title="Welcome").pk
    return world


def _fill(world):
    world.names["watch_code"] = code = world.secret("watch", "organisers")
    Space.objects.filter(pk=world.space.pk).update(watch_code=code)
    for part in (_people, _teams, _ladders, _reference_bot, _tables, _tournaments, _marks):
        part(world, **world.players)
    add_similarity(world)
    world.secrets |= dict.fromkeys(Match.with_held.values_list("seed", flat=True), "nobody")


def _spaces(world, assistant, organiser, **_):
    KnownGame.objects.create(slug="old", title="Old", installed=False, retired=True)
    world.names["old_game"] = "old"
    for space in (
        make_space("quiet", games=[GAME]),
        make_space("old", games=[], archived_at=timezone.now()),
    ):
        with within(space):
            give_role(organiser, "organiser", by=None)
            give_role(assistant, "assistant", by=None)


def _accounts(world, owner, **_):
    Player.objects.filter(pk=owner.pk).update(email="secret@mail.test")
    token = Token.objects.issue(owner, "secret-token-label")
    world.names |= {"owner": owner.pk, "token": owner.tokens.get().pk}
    world.secrets |= {"secret@mail.test": "self+staff", "secret-token-label": "self"}
    world.secrets |= {token: "nobody", owner.password: "nobody"}


def _people(world, owner, assistant, organiser, **_):
    give_role(organiser, "organiser", by=None)
    give_role(assistant, "assistant", by=organiser)
    listed = {name: world.secret(name, "assistants") for name in ("real_name", "student_id")}
    put_on_list(owner, email=world.secret("address", "assistants") + "@mail.test", **listed)
    pupil, twin, locked_out = (
        listed_player(f"{world.space.slug}-{name}", made_account=True)
        for name in ("pupil", "twin", "locked-out")
    )
    custody.issue_links([pupil, twin], organiser)
    group, spare = (ClassList.objects.create(name=name) for name in ("Class", "Spare"))
    group.players.add(owner, pupil, locked_out)
    invitation = Invitation.objects.create(expires_at=timezone.now() + timedelta(days=1))
    guest = Player.objects.create_user(f"{world.space.slug}-guest", access_is_shared=True)
    personal = give_role(guest, "assistant", by=organiser)
    log.record(log.MARKS, world.secret("change", "assistants"), by=organiser)
    world.names |= {
        "pupil": pupil.pk,
        "class": group.pk,
        "spare_class": spare.pk,
        "invitation": invitation.pk,
        "invitation_code": invitation.code,
        "link": pupil.password_link.code,
        "spare_link": twin.password_link.code,
        "personal_code": personal.code,
        "reset": mail._reset_path(pupil),
        "preview": Preview.of_file("New", b"Name\nEmmy Noether").sealed,
    }
    codes = [invitation.code, personal.code, pupil.password_link.code]
    world.secrets |= dict.fromkeys(codes, "organisers")
    if not world.space.is_first:
        world.secrets[pupil.username] = "assistants"


def _teams(world, owner, teammate, organiser, **_):
    """The owner's team has their name, so its bots are at the addresses that theirs would be."""
    [team] = changing.store_teams({"owner": world.secret("group", "assistants")}, by=organiser)
    changing.move({owner: team, teammate: team}, by=organiser)
    cheat = listed_player(f"{world.space.slug}-cheat")
    spare = changing.make_team("spare", [cheat], by=organiser)
    TeamRules.objects.create(size=3)
    world.names["team_code"] = team.code
    world.secrets[spare.code] = "organisers"


def _ladders(world, owner, rival, staff, assistant, organiser, **_):
    lifecycle.open_first_ladders()
    ladder = Ladder.objects.get(slug=GAME)
    retired = active_version(owner)
    own = active_version(owner, code=f"{STARTER.read_text()}# {world.secret('source', READERS)}\n")
    own.log = world.secret("check-log", READERS)
    own.save()
    rivals = active_version(rival)
    for player in (staff, assistant, organiser):
        active_version(player)
    rated, void = (
        finish(ladder_match(ladder, own, rivals), 30, crashes={own.pk: 1}) for _ in range(2)
    )
    corrections.void_match(void, "A test", staff)
    cheat = Player.objects.get(username=f"{world.space.slug}-cheat")
    banned = corrections.disqualify(active_version(cheat, "banned").bot, "A test", staff)
    Rating.objects.filter(version=own).update(paused_by=rated.pk)
    _plant_log(world, rated, own)
    Match.objects.filter(pk=ladder_match(ladder, own, rivals).pk).update(status="parked")
    for slug, action in [("paused", lifecycle.pause_ladder), ("final", lifecycle.close_ladder)]:
        lifecycle.open_ladder(other := Ladder(slug=slug, game=GAME))
        action(other)
    world.names |= {"bot": f"bots/{GAME}/owner/bot", "bot_id": own.bot_id, "retired": retired.pk}
    world.names |= {"rated": rated.pk, "void": void.pk, "banned": banned.pk, "active": own.pk}


def _plant_log(world, match, version):
    seat = match.seats.get(version=version)
    seat.faults, seat.logged = {"crash": 1}, True
    seat.save()
    fault = {
        "kind": "crash",
        "deal": 0,
        "leg": 0,
        "at": 1,
        "explanation": world.secret("fault", READERS),
    }
    log = SeatLog(seat=seat, text=world.secret("match-log", READERS), faults=[fault])
    log.write_moves(
        [MoveNote(0, 0, 0, 1.0, world.secret("note", READERS), world.secret("move-log", READERS))]
    )
    log.save()


def _reference_bot(world, organiser, **_):
    code = f"{STARTER.read_text()}# {world.secret('reference-source', 'assistants')}\n"
    version = active_version(organiser, "secret", code, as_reference=True)
    version.log = world.secret("reference-log", "assistants")
    version.save()
    world.secrets[version.source_id] = "assistants"
    world.names["reference"] = f"bots/{GAME}/house/secret"
    active_version(organiser, "spare", as_reference=True)  # no gauntlet needs it, so it can retire
    world.names["spare_reference"] = f"bots/{GAME}/house/spare"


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
    _plant_log(world, match, owner_for(owner).bots.get().versions.get(number=2))
    Match.objects.create(pk=HELD_MATCH * world.space.pk - 1, status="cancelled", **match.terms())
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Match]):
            cursor.execute(statement)
    held = run(set_up("held", controls.start, hold=True))
    held_match = Match.with_held.filter(tournament=held).earliest("pk").pk
    live = run(set_up("live", controls.start), rounds=0)
    paused = set_up("paused", controls.start, controls.pause)
    tomorrow = timezone.now() + timedelta(days=1)
    waiting = set_up("open", entry="invitation", deadline=f"{tomorrow:%Y-%m-%dT%H:%M}")
    waiting.admissions.create(player=owner)
    starting = set_up("starting")
    starting.entered_classes.create(class_list=ClassList.objects.get(name="Class"))
    Tournament.objects.filter(pk=starting.pk).update(status="starting")
    world.names |= {"match": match.pk, "held": held_match, "code": waiting.invitation}
    world.secrets |= {str(held_match): "assistants", waiting.invitation: "organisers"}
    world.secrets |= {tournament.secret_seed: "nobody" for tournament in (held, live, paused)}


def _marks(world, rival, staff, **_):
    band = {"name": "Pass", "mark": 50, "rival": "house:secret", "score": 0}
    values = {"name": "marked", "game": GAME, "bands": [band]}
    tournament = create_from_values(values, ["rival/bot"], staff)
    controls.start(tournament, staff)
    mark_all(tournament)
    override(tournament, staff, rival, 45, world.secret("override", "assistants"))
    world.names["marked"] = rival.pk
    create_from_values(values | {"name": "coming"}, [], staff)
    world.secrets[tournament.secret_seed] = "nobody"
