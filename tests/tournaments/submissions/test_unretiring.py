"""A retired bot comes back only with a version that passes."""

import pytest

from tests.support.cast import GAME, active_version, program
from tournaments.submissions.checks import record_verdict
from tournaments.submissions.models import Bot
from tournaments.submissions.retiring import retire_bot
from tournaments.submissions.uploads import submit

from .test_checks import statuses


@pytest.fixture
def bot(owner):
    bot = active_version(owner).bot
    retire_bot(bot, owner)
    return bot


def upload(bot):
    return submit(bot.owner, GAME, bot.name, program())


def is_retired(bot):
    return Bot.objects.get(pk=bot.pk).retired


def test_a_rejected_upload_leaves_it_retired(bot):
    version = upload(bot)
    assert is_retired(bot)
    assert list(Bot.objects.in_use()) == [bot]
    record_verdict(version, reason="crash: It exited.", log="")
    assert is_retired(bot)
    assert not Bot.objects.in_use().exists()
    assert statuses() == ["retired", "rejected"]


def test_an_upload_that_passes_brings_it_back(bot):
    record_verdict(upload(bot), reason="", log="")
    assert not is_retired(bot)
    assert statuses() == ["retired", "active"]


def test_a_check_that_began_before_it_was_retired_again_does_not(bot):
    slow, quick = upload(bot), upload(bot)
    record_verdict(quick, reason="", log="")
    retire_bot(bot, bot.owner)
    upload(bot)
    record_verdict(slow, reason="", log="")
    assert is_retired(bot)
    assert statuses() == ["retired", "retired", "retired", "checking"]
