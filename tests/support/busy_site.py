"""An arena with a long past, and the pages that must not slow down as it grows."""

from random import Random

from django.test import Client
from django.urls import reverse

from tests.support.cast import GAME
from tests.support.crowd import add_matches, crowded_ladder, rank_all
from tests.tournaments.brackets.playing import by_luck, run
from tournaments.brackets.running.starting import start
from tournaments.brackets.setup.setting_up import create_from_values
from tournaments.players.models import Player
from tournaments.spaces.current import current_space
from tournaments.submissions.models import Version


def busy_site(bots, matches, entrants):
    """By name, a function that gets each page of the current space."""
    ladder = crowded_ladder(GAME, bots, Random(1))
    rank_all(ladder)
    greedy, veteran, ordinary, *others = Version.objects.select_related("bot__owner").order_by("pk")
    for first in (greedy, veteran, ordinary):
        first.bot.versions.create(number=2, source=others[0].source, status="rejected")
    add_matches(ladder, matches // 2, veteran)
    half_way = ladder.matches.latest("pk").pk
    staff = Player.objects.create_user("staff", is_staff=True)
    cup = _played_cup([str(version.bot) for version in others[:entrants]], staff)
    add_matches(ladder, matches // 2, greedy)

    public, private = Client(SERVER_NAME="localhost"), Client(SERVER_NAME="localhost")
    private.force_login(staff)
    if not current_space().is_public:
        public.force_login(ordinary.bot.owner)
    home, matches = reverse("home"), reverse("matches")
    board = ladder.get_absolute_url()
    pages = {
        "home": _getter(public, home),
        "leaderboard": _getter(public, board),
        "leaderboard, last page": _getter(public, f"{board}?page=999"),
        "leaderboard, search": _getter(public, f"{board}?q=bot"),
        "match list": _getter(public, matches),
        "match list, half way back": _getter(public, f"{matches}?before={half_way}"),
        "bracket": _getter(public, cup.get_absolute_url()),
    }
    for kind, version in {"ordinary": ordinary, "busy": greedy, "once busy": veteran}.items():
        address = version.bot.get_absolute_url()
        pages[f"{kind} bot"] = _getter(public, address)
        pages[f"{kind} bot, for staff"] = _getter(private, address)
        pages[f"{kind} bot's matches"] = _getter(public, f"{address}matches/")
    return pages


def _played_cup(entrants, staff):
    values = {"name": "Cup", "game": GAME, "deals": 1, "format": "double-elimination"}
    start(cup := create_from_values(values, entrants, staff), staff)
    assert run(cup, by_luck).status == "finished"
    return cup


def _getter(client, address):
    def get():
        assert client.get(address).status_code == 200, address

    return get
