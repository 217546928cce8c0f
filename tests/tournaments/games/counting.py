"""A small game that tests edit, and remove."""

from contextlib import contextmanager

from arena_game import GAMES
from tests.support.cast import active_version, ladder_match
from tests.support.games import COUNTING
from tournaments.ladders.models import Ladder
from tournaments.ladders.tasks import play_ladder_match
from tournaments.operations.games import take_in_games
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.models import Submission

SLUG = "counting"
HTML = {"Accept": "text/html"}
EDITS = {
    "comment": ("GOAL = 5", "GOAL = 5  # the count that wins"),
    "goal": ("GOAL = 5", "GOAL = 6"),
    "crash": ("        self.actions.append(action)", "        self.actions.append(1 / 0)"),
}


def files(manifest="", **edits):
    """Each keyword names one of the EDITS, or gives an old text and a new one."""
    rules = COUNTING["rules.py"]
    for name, edit in edits.items():
        rules = rules.replace(*(EDITS[name] if edit is True else edit))
    return {"game.toml": f'title = "Count Up"\n{manifest}', "rules.py": rules}


def work_off_checks():
    """Pass the bots that wait for a check, without playing."""
    for submission in Submission.objects.under_way():
        record_verdict(submission.version, reason="", log="")
    Submission.objects.update(status="done")


def played_match(*players):
    """One deal on the game's newest ladder, in the sandbox."""
    ladder = Ladder.objects.filter(game=SLUG).latest("pk")
    ladder.deals = 1
    match = ladder_match(ladder, *(active_version(player, game=SLUG) for player in players))
    play_ladder_match(match.pk)
    match.refresh_from_db()
    return match


@contextmanager
def absent(slug):
    """This process does not have the game."""
    settings = GAMES.settings[slug]
    GAMES.replace(slug, None)
    try:
        yield
    finally:
        GAMES.replace(slug, settings)
        GAMES.settings = dict(sorted(GAMES.settings.items()))


@contextmanager
def removed(slug):
    """The server starts without the game, and afterwards with it again."""
    with absent(slug):
        take_in_games()
        yield
    take_in_games()
