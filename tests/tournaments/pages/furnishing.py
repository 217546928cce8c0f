"""An arena with something on every kind of page, and the addresses of those pages."""

from random import Random

from django.urls import reverse

from arena_game import GAMES
from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.tournaments.brackets.playing import by_luck, run
from tests.tournaments.ladders.driving import board, play
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.challenges.challenging import challenge
from tournaments.ladders.models import Ladder
from tournaments.ladders.tasks import play_ladder_match
from tournaments.members.models import ClassList
from tournaments.players.accounts import house_player
from tournaments.players.models import Player
from tournaments.players.password_links import issue_links
from tournaments.tables.playing import open_table

LONG_BOT_NAME = "an_unbreakable_name_for_a_bot"


def furnish(staff):
    """The staff member is a player too, so that one visitor sees the fullest form of each page."""
    staff.set_password("to be changed")
    staff.save()
    players = [staff, *(Player.objects.create_user(f"long_named_player_{n}") for n in range(3))]
    versions = [active_version(player, LONG_BOT_NAME) for player in players]
    anchors = {game: active_version(house_player(), "greedy", game=game) for game in GAMES}
    ladder, rng = Ladder.objects.get(slug=GAME), Random(1)
    for version in versions * 2:
        play(ladder, [version, anchors[GAME]], rng)
        board(ladder)
    ladder.deals = 2
    play_ladder_match((match := ladder_match(ladder, *versions[:2])).pk)
    finish(challenge(staff, versions[0], versions[1]), first_wins=30, count=lambda match: None)
    waiting = challenge(staff, versions[0], versions[2])

    names = [str(version.bot) for version in versions]
    for slug, kind, rounds in ("cup", "double-elimination", 9), ("league", "swiss", 1):
        values = {"name": slug, "slug": slug, "game": GAME, "format": kind, "deals": 1}
        start(tournament := create_from_values(values, names, staff), staff)
        run(tournament, by_luck, rounds)
    create_from_values(values | {"name": "planned", "slug": "planned"}, names, staff)

    (class_list := ClassList.objects.create(name="7B")).players.set(players)
    issue_links(players[1:])
    finished, table = (open_table(staff, game, [anchors[game]], first=True) for game in GAMES)
    state = finished.state()
    while not state.over:
        state.apply(rng.choice(state.legal_actions()))
    finished.advance(state, [])

    bot = (GAME, staff.username, LONG_BOT_NAME)
    pages = [
        ("home account manual tools play tables upload editor limits tokens matches ladders", ()),
        ("tournaments corrections account_change_password account_logout", ()),
        ("new-tournament new-ladder class-lists operations admin:index", ()),
        *(("docs", [name]) for name in ["tutorial.md", *(f"games/{game}.md" for game in GAMES)]),
        ("ladder-close", [GAME]),
        ("bot bot-matches challenge disqualify", bot),
        ("version edit-version", [*bot, 1]),
        ("match void", [match.pk]),
        ("match", [waiting.pk]),
        ("replay", [match.pk, 0, 0]),
        ("table", [finished.pk]),
        ("table", [table.pk]),
        ("tournament tournament-projector manage-tournament", ["cup"]),
        ("tournament tournament-projector", ["league"]),
        ("tournament manage-tournament edit-tournament", ["planned"]),
        ("class class-slips", [class_list.pk]),
        ("password-link delete-account", [players[1].pk]),
    ]
    return [reverse(name, args=args) for names, args in pages for name in names.split()]
