"""A private space in which every name is one that no page holds by chance, and a crawler."""

import html
import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from urllib.parse import parse_qs, urljoin, urlsplit

from django.core.management.color import no_style
from django.db import connection
from django.urls import get_resolver, is_valid_path

from tests.support.cast import GAME, active_version, finish, finish_with, ladder_match
from tests.support.members import put_on_list
from tests.support.spaces import make_space
from tests.tournaments.access_similarity import finished_report
from tests.tournaments.access_visits import API
from tests.tournaments.brackets.marking.playing import mark_all, store_games
from tests.tournaments.brackets.playing import run
from tests.tournaments.test_access import routes
from tournaments.api import api
from tournaments.brackets.marking import changes, checks
from tournaments.brackets.running import controls
from tournaments.brackets.running.corrections import Departure
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.ladders import corrections
from tournaments.ladders.models import Ladder, Rating
from tournaments.matches.models import Match, SeatLog
from tournaments.members.roles import give_role
from tournaments.members.teams.changing import make_team
from tournaments.notices.models import Announcement
from tournaments.players.models import Player
from tournaments.spaces.addresses import needs_no_space
from tournaments.spaces.current import within
from tournaments.spaces.models import Space
from tournaments.submissions.references import choose
from tournaments.tables.playing import open_table

SLUG = "umbrella-101"
HOME, ROUTES = f"/spaces/{SLUG}/", f"{API}spaces/{SLUG}/"
OWN_BOT, OTHER_BOTS = "zorba/zeppelin", ["quentin/quokka", "yellowfin/yeti", "wilhelmina/wombat"]
REFERENCE = "house/secret"
OTHERS = {"xanthe", *(part for bot in OTHER_BOTS for part in bot.split("/"))}
OF_THE_SPACE = {"Umbrella Course", "Vortex League", "Vortex Cup", "Vortex Marks", "Urgent notice"}
OF_ORGANISERS = {"Ximena Realname", "private-log-text", "private-reason", "private-reference"}
OTHERS_ELO = 2731
LINK = re.compile(r'(?:href|hx-get|action|data-[a-z-]+)="([/?][^"#]*)')
STAMP = re.compile(r'"Seen": "[^"]*"')  # counts and ids, by which a poll knows of a change
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


@dataclass
class Course:
    space: Space
    players: dict
    bots: dict  # by real name
    own_matches: list
    others_matches: list
    table: int
    marking_matches: dict  # one of a check and one of the marking, by whose they are
    pair: tuple

    def addresses(self):
        """Every route of a space, with what this one has in place of its parameters."""
        for route in routes(get_resolver()):
            if not (re.match(r"admin/|api/|.*\(", route) or needs_no_space(f"/{route}")):
                yield from (HOME + path for path in self._filled(route))
        for route in _readable_routes():
            yield from (ROUTES + path for path in self._filled(route))
        for match in [*self.marking_matches["own"], *self.marking_matches["others"]]:
            yield from (f"{HOME}matches/{match}/{part}" for part in ("", "records.jsonl"))
            yield from (f"{ROUTES}matches/{match}{part}" for part in ("", "/records", "/logs"))
        marking = [*self.marking_matches["own"], *self.marking_matches["others"]]
        matches = [*self.own_matches, *self.others_matches, *marking]
        yield f"{ROUTES}records?" + "&".join(f"match={match}" for match in matches)
        for words in ("", "o", "-"):
            yield from (f"{HOME}play/?q={words}", f"{HOME}ladders/{GAME}/?q={words}")

    def _filled(self, route):
        slugs = ["league"] if "manage/" in route else ["league", "cup", "open", "marked"]
        if re.search("/(mark|check|gradebook)", route):
            slugs = ["marked"]
        for bot in [OWN_BOT, *OTHER_BOTS[:2], REFERENCE] if "<owner>" in route else [OWN_BOT]:
            owner, name = bot.split("/")
            values = {
                "game": [GAME],
                "owner": [owner],
                "name": [name] if "<owner>" in route else ["standings", "results", "yellowfin"],
                "slug": slugs if route.startswith("tournaments") else [GAME],
                "extension": ["csv"],
                "match_id": [self.own_matches[0], self.own_matches[-1], self.others_matches[-1]],
                "table_id": [self.table],
                "player_id": [self.players["quentin"].pk],
                "first": self.pair[:1],
                "second": self.pair[1:],
                **{name: [0] for name in ("deal", "leg")},
            }
            names = PARAMETER.findall(route)
            for chosen in product(*(values.get(name, [1]) for name in names)):
                yield PARAMETER.sub("{}", route).format(*chosen)


@cache
def _readable_routes():
    paths = api.get_openapi_schema()["paths"]
    readable = (path.removeprefix(API) for path, methods in paths.items() if "get" in methods)
    return [re.sub(r"{(\w+)}", r"<\1>", path) for path in readable]


def build():
    names = ["zorba", "quentin", "xanthe", "wilhelmina", "olga"]
    players = {name: Player.objects.create_user(name) for name in names}
    zorba, quentin, xanthe, _, olga = players.values()
    space = make_space(SLUG, *players.values(), name="Umbrella Course", watch_code="the-code")
    with within(space):
        give_role(olga, "organiser", by=None)
        put_on_list(quentin, real_name="Ximena Realname")
        Announcement.objects.create(title="Urgent notice")
        make_team("yellowfin", [xanthe], by=None)
        uploaders = players | {"yellowfin": xanthe}
        versions = {
            bot: active_version(uploaders[bot.split("/")[0]], bot.split("/")[1])
            for bot in [OWN_BOT, *OTHER_BOTS]
        }
        _results(list(versions.values()), olga)
        table = open_table(zorba, GAME, [versions[OTHER_BOTS[0]]], first=True)
        state = table.state()
        while not state.over:
            state.apply(state.legal_actions()[-1])
        table.advance(state, [])
        done = Match.objects.done().order_by("pk").values_list("pk", flat=True)
        own = list(done.filter(seats__bot__owner=zorba))
        others = list(done.exclude(pk__in=own))
        bots = {name: version.bot for name, version in versions.items()}
        marking = _marks(zorba, quentin, olga)
        return Course(space, players, bots, own, others, table.pk, marking, finished_report("cup"))


def _results(versions, olga):
    own, quentins, teams, wilhelminas = versions
    ladder = Ladder.objects.create(slug=GAME, game=GAME)
    _start_match_ids_at(8_264_000, ladder)
    for first, second in [(own, quentins), (quentins, teams), (teams, wilhelminas)]:
        match = finish(ladder_match(ladder, first, second), 30)
    corrections.void_match(match, "wilhelmina/wombat lost on purpose, said Xanthe.", olga)
    for name, values in [("League", {"format": "round-robin"}), ("Cup", {}), ("Open", {})]:
        values |= {"name": f"Vortex {name}", "slug": name.lower(), "game": GAME, "deals": 1}
        tournament = create_from_values(values, [OWN_BOT, *OTHER_BOTS], olga)
        if name != "Open":
            controls.start(tournament, olga)
            run(tournament)
        if name == "League":
            Departure(tournament, wilhelminas.bot, disqualified=True).apply(olga, "Copied quentin.")
            run(tournament)
    corrections.disqualify(wilhelminas.bot, "The same as quentin/quokka.", olga)
    Rating.objects.exclude(version=own).update(elo=OTHERS_ELO)
    SeatLog.objects.bulk_create(
        SeatLog(seat=seat, text="private-log-text") for seat in quentins.seats.all()
    )


def _marks(zorba, quentin, olga):
    """Check two pupils' bands against a reference bot, mark them, and release the marks."""
    code = "print()  # private-reference\n"
    choose(
        active_version(olga, "secret", code, as_reference=True).bot, on_ladders=None, watchable=True
    )
    band = {"name": "Pass", "mark": 50, "rival": REFERENCE, "score": 0}
    values = {"name": "Vortex Marks", "slug": "marked", "game": GAME, "bands": [band]}
    tournament = create_from_values(values, [OWN_BOT, OTHER_BOTS[0]], olga)
    for player in (zorba, quentin):
        match = checks.ask(tournament, player)[0].batches.get().match
        names = [str(seat.bot) for seat in match.seats.all()]
        finish_with(match, store_games(match, names, [0, 0]), count=checks.count_result)
    controls.start(tournament, olga)
    mark_all(tournament)
    changes.override(tournament, olga, quentin, 45, "private-reason")
    changes.release(tournament, olga)
    played = Match.with_held.filter(held=True).order_by("pk").values_list("pk", flat=True)
    whose = {"own": zorba, "others": quentin}
    return {name: list(played.filter(seats__bot__owner=one)) for name, one in whose.items()}


def _start_match_ids_at(first, ladder):
    Match.objects.create(pk=first, status="cancelled", **ladder.terms())
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Match]):
            cursor.execute(statement)


def crawl(visitor, addresses):
    """The answers at these addresses, and at one of each kind that their links lead to."""
    waiting, answers = list(dict.fromkeys(addresses)), {}
    kinds = set(map(_kind, waiting))
    for address in waiting:
        answers[address] = answer = visitor.ask("GET", address)
        assert answer.status < 500, address
        for link in LINK.findall(answer.text):
            link = urljoin(address, html.unescape(link))
            if link.startswith(HOME) and (kind := _kind(link)) not in kinds:
                kinds.add(kind)
                waiting.append(link)
    return answers


def _kind(address):
    """Its route, the bot or tournament that it names, and the keys of its query."""
    parts = urlsplit(address)
    found = is_valid_path(parts.path.replace(f"spaces/{SLUG}/", ""))
    if not found or found.url_name in ("docs", "tools-file"):
        return None
    named = [found.kwargs.get(name) for name in ("owner", "slug", "extension")]
    return found.route, *named, frozenset(parse_qs(parts.query))


def found_in(answers, secrets):
    """Each secret with an address that gave it away. One in the address itself does not count."""
    spellings = {str(secret).lower(): str(secret) for secret in secrets}
    return [
        (spellings[secret], address)
        for address, answer in answers.items()
        for text in [STAMP.sub("", answer.text).lower()]
        for secret in sorted(spellings)
        if secret in text and secret not in address.lower()
        if re.search(rf"(?<![\w.]){re.escape(secret)}(?!\w)", text)
    ]
