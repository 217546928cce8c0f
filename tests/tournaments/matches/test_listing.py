from tests.support.cast import active_version, ladder_match
from tournaments.matches.models import Match


def test_a_bots_list_has_each_public_result_of_all_its_versions_once(ladder, owner, rival):
    old, new, other = active_version(owner), active_version(owner), active_version(rival)
    tables = [[old, other], [other, other], [new, new], [other, new], [new, other], [new, other]]
    first, _, second, third, held, waiting = (ladder_match(ladder, *table) for table in tables)
    Match.objects.exclude(pk=waiting.pk).update(status="done")
    Match.objects.filter(pk=held.pk).update(held=True)

    assert list(Match.objects.latest_results(3, new.bot)) == [third, second, first]
    assert list(Match.objects.latest_results(1, new.bot, before=third.pk)) == [second]
