"""The code and commands of docs/training.md as they are written, but with fewer games."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support.cast import GAME, ladder_match
from tests.tournaments.cli.test_client import report
from tournaments.ladders.fitting import refit
from tournaments.ladders.tasks import play_ladder_match
from tournaments.pages import manual
from tournaments.players.models import Token
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.house import submit_house_bots
from tournaments.submissions.models import Version
from tournaments.submissions.tasks import check_submission

GUIDE = (manual.FOLDER / "training.md").read_text()
TRAINING, BOT, LEARNING = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
COMMANDS = {words[0]: words for words in map(shlex.split, re.findall(r"(?m)^arena (.*)", GUIDE))}


@pytest.mark.sqlite_only
def test_the_guide_leads_from_training_to_a_rated_bot_that_beats_greedy(
    live_server, ladder, owner, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_URL", live_server.url)
    monkeypatch.setenv("ARENA_TOKEN", Token.objects.issue(owner, "test"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "*")

    exec(TRAINING.replace("GAMES = 20_000", "GAMES = 700"), {})
    Path("learner/main.py").write_text(BOT)
    learner, _ = report(*COMMANDS["play"], "--deals", 50, "--keep-luck")["bots"]
    assert learner["score"] > 0.5, learner

    submit_house_bots()
    greedy = Version.objects.get(bot__game=GAME, bot__name="greedy")
    record_verdict(greedy, reason="", log="")
    report(*(word for word in COMMANDS["submit"] if word != "--wait"))  # no worker is running
    uploaded = Version.objects.get(bot__name="learner")
    check_submission(uploaded.submissions.get().pk)
    ladder.deals = 10
    play_ladder_match(ladder_match(ladder, uploaded, greedy).pk)
    refit(ladder)
    entries = {entry["bot"]: entry for entry in report(*COMMANDS["leaderboard"])["entries"]}
    entry = entries["owner/learner"]
    assert (entry["rated"], entry["games"], entry["fault_rate"]) == (True, 20, 0)

    assert report(*COMMANDS["records"])["games"] == 20
    exec(LEARNING, learned := {})
    assert learned["observations"].shape == (len(learned["actions"]), 206)
    assert learned["masks"][range(len(learned["actions"])), learned["actions"]].all()
