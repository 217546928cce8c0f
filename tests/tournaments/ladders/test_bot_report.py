from tests.support.cast import active_version
from tournaments.ladders import bot_report
from tournaments.matches.models import Match, SeatLog


def played(ladder, version, *kinds, **fields):
    match = Match.objects.schedule(ladder, [version.pk], queue="ladders", status="done", **fields)
    match.seats.update(faults={kind: kinds.count(kind) for kind in kinds})
    faults = [
        {"kind": kind, "deal": 3, "leg": 1, "at": 6, "explanation": f"<{kind}> in {match.pk}"}
        for kind in kinds
    ]
    SeatLog.objects.create(seat=match.seats.get(), faults=faults)
    return match


def test_the_owner_and_staff_see_each_fault_with_its_move(owner, rival, staff, ladder, client_of):
    version = active_version(owner)
    match = played(ladder, version, "crash", "crash")
    played(ladder, version, "memory", held=True)
    address = version.bot.get_absolute_url()
    for player in (owner, staff):
        page = client_of(player).get(address).text
        assert "2 × crash" in page
        assert f"&lt;crash&gt; in {match.pk}" in page
        assert f"/matches/{match.pk}/games/3/1/#move=7" in page
        assert "× memory" not in page
    assert "&lt;crash&gt;" not in client_of(rival).get(address).text


def test_faults_are_counted_by_version_in_recent_matches_with_three_queries(
    owner, ladder, monkeypatch, django_assert_num_queries
):
    monkeypatch.setattr(bot_report, "MATCHES_SEARCHED", 5)
    old, clean, new = (active_version(owner) for _ in range(3))
    pruned = played(ladder, old, "illegal")
    SeatLog.objects.filter(seat__match=pruned).delete()
    played(ladder, clean)
    played(ladder, new, "memory")
    played(ladder, new)
    latest = [played(ladder, new, "crash", "timeout", "timeout").pk for _ in range(4)]

    with django_assert_num_queries(3):
        of_new, of_old = bot_report.recent_faults([new, clean, old])
    assert (of_new.matches, of_new.faulty_matches) == (5, 4)
    assert [(kind.name, kind.times) for kind in of_new.kinds] == [("timeout", 8), ("crash", 4)]
    assert [example.match_id for example in of_new.kinds[0].examples] == latest[:0:-1]
    assert (of_old.version, of_old.kinds) == (old, [("illegal", 1, [])])
