import pytest

from arena_game import GAMES
from tests.support.cast import GAME, active_version, program
from tests.support.threads import all_at_once
from tournaments.jobs.sandbox import sandbox
from tournaments.submissions.house import submit_house_bots
from tournaments.submissions.models import Version
from tournaments.submissions.tasks import check_submission
from tournaments.submissions.uploads import submit

GIVES_UP = "import sys; sys.exit('no bananas here')"


def checked(version):
    check_submission(version.submissions.latest("pk").pk)
    return Version.objects.get(pk=version.pk)


def statuses():
    return list(Version.objects.order_by("number").values_list("status", flat=True))


@pytest.mark.parametrize("game", GAMES)
def test_a_working_version_becomes_active_and_retires_the_one_before(owner, game):
    active_version(owner, game=game)
    version = submit(owner, game, "bot", program())
    assert statuses() == ["active", "checking"]
    checked(version)
    assert statuses() == ["retired", "active"]


def test_a_version_that_exits_at_once_is_rejected_with_its_words_and_the_last_plays_on(owner):
    active_version(owner)
    version = checked(submit(owner, GAME, "bot", program(GIVES_UP)))
    assert statuses() == ["active", "rejected"]
    assert version.reason.startswith("crash: ")
    assert "no bananas here" in version.log


def test_a_log_that_is_not_text_is_stored_all_the_same(owner):
    code = r"import os; os.write(2, b'a\0b\xff'); os.write(1, b'\0\xff\n')"
    version = checked(submit(owner, GAME, "bot", program(code)))
    assert version.status == "rejected"
    assert version.log.startswith("a")


def test_the_later_upload_plays_even_if_its_check_ends_first(owner):
    earlier, later = (submit(owner, GAME, "bot", program()) for _ in range(2))
    checked(later)
    checked(earlier)
    assert statuses() == ["retired", "active"]


def test_the_same_content_is_the_same_version_and_needs_no_second_check(owner):
    first = active_version(owner)
    active_version(owner)
    assert submit(owner, GAME, "BOT", first.source.unpacked()) == first
    assert statuses() == ["active", "retired"]


def test_a_rejected_version_uploaded_again_is_checked_again(owner):
    checked(submit(owner, GAME, "bot", program(GIVES_UP)))
    assert submit(owner, GAME, "bot", program(GIVES_UP)).status == "checking"


def test_a_failure_of_the_sandbox_is_retried_and_blames_no_bot(owner, monkeypatch):
    version = submit(owner, GAME, "bot", program())
    with monkeypatch.context() as without_bubblewrap:
        without_bubblewrap.setattr("engine.sandbox.host.SYSTEM_PATH", "/nowhere")
        sandbox.cache_clear()
        assert checked(version).status == "checking"
    sandbox.cache_clear()
    assert "is missing" in version.submissions.get().error
    assert checked(version).status == "active"


def test_uploads_at_the_same_moment_get_a_number_each(transactional_db, owner):
    versions = all_at_once(lambda _: submit(owner, GAME, "bot", program()), range(8))
    assert sorted(version.number for version in versions) == list(range(1, 9))


def test_house_bots_are_submitted_once_and_pass_the_check(db):
    submit_house_bots()
    submit_house_bots()
    versions = [checked(version) for version in Version.objects.all()]
    assert {(version.status, version.submissions.count()) for version in versions} == {
        ("active", 1)
    }
    assert {"house:greedy", "house:random"} <= {str(version.bot) for version in versions}
