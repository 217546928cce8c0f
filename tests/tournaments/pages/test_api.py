from django.utils import timezone

from tests.support.cast import GAME, active_version, finish, ladder_match
from tournaments.ladders.models import Snapshot

BOT = f"/api/v1/bots/{GAME}/owner/bot"


def test_anyone_reads_a_bots_ratings_rivals_and_history(ladder, owner, rival, client):
    version = active_version(owner)
    finish(ladder_match(ladder, version, active_version(rival)), first_wins=30)
    [rating] = client.get(BOT).json()["ratings"]
    assert (rating["ladder"], rating["status"], rating["rank"]) == (GAME, "provisional", None)
    assert rating["low"] < 1500 < rating["elo"] < rating["high"]

    ladder.ratings.update(imprecise=False)
    assert client.get(BOT).json()["ratings"][0]["rank"] == 1

    [rivalry] = client.get(f"{BOT}/ladders/{GAME}/rivals").json()
    assert (rivalry["bot"], rivalry["games"], rivalry["score"]) == ("rival/bot", 50, 0.6)

    point = {"number": 1, "at": timezone.now(), "elo": 1555, "margin": 40, "ranked": True}
    Snapshot.objects.create(ladder=ladder, bot=version.bot, **point)
    assert client.get(f"{BOT}/ladders/{GAME}/history").json()["items"][0]["elo"] == 1555
    assert client.get(f"{BOT}/ladders/hungry-monkey/history").status_code == 404
