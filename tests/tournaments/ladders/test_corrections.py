from random import Random

import pytest

from engine.rating.tally import PairTally
from tests.support.cast import GAME, active_version, finish, ladder_match
from tests.support.threads import all_at_once
from tests.tournaments.ladders.driving import board, play, seated, tend, words
from tournaments.ladders import corrections, fitting, ledger
from tournaments.ladders.models import Disqualification, Ladder, Void
from tournaments.matches.models import Match

JSON = {"content_type": "application/json"}


class Twins:
    """Two ladders that see the same results, except that `clean` never sees the tainted ones."""

    def __init__(self, versions, is_tainted):
        self.real, self.clean = (
            Ladder.objects.create(slug=slug, game=GAME, table_size=4) for slug in ("real", "clean")
        )
        self.tainted = []
        for number in range(10):
            table = Random(number).sample(versions, 4)
            crashes = {table[0].pk: 2}
            match = play(self.real, table, Random(number), crashes=crashes)
            if is_tainted(number, table):
                self.tainted.append(match)
            else:
                play(self.clean, table, Random(number), crashes=crashes)
        assert 0 < len(self.tainted) < 8


def everything(ladder):
    """All but the ranks, since a rank that was once given is kept with fewer games."""
    rows = [
        (version, rating.best_rank, rating.elo, rating.margin, rating.matches, rating.fault_rate)
        for version, entry in board(ladder).items()
        for rating in [entry.rating]
    ]
    return set(rows), set(ladder.pairs.values_list(*PairTally._fields))


def test_without_a_void_match_all_is_as_if_it_had_not_been_played(greedy, entrants, staff):
    twins = Twins([greedy, *entrants(5)], lambda number, _: number == 3)
    before = everything(twins.real)
    void = corrections.void_match(twins.tainted[0], "The host was overloaded.", staff)
    assert everything(twins.real) == everything(twins.clean) != before
    corrections.undo_void(void)
    assert everything(twins.real) == before


@pytest.mark.parametrize("whole_player", [False, True])
def test_a_disqualification_removes_whole_tables(greedy, entrants, owner, staff, whole_player):
    cheat = active_version(owner)
    twins = Twins([greedy, cheat, *entrants(6)], lambda _, table: cheat in table)
    active_version(owner)  # replacing the version does not hide it
    before = everything(twins.real)
    verdict = corrections.disqualify(owner if whole_player else cheat.bot, "Collusion.", staff)
    assert everything(twins.real) == everything(twins.clean) != before
    assert owner not in [version.bot.owner for version in board(twins.real)]
    corrections.undo_disqualification(verdict)
    assert everything(twins.real) == before


def test_a_match_counts_again_only_when_no_correction_is_left(ladder, owner, greedy, staff):
    version = active_version(owner)
    match = finish(ladder_match(ladder, version, greedy), 30)
    void = corrections.void_match(match, "Void.", staff)
    bot = corrections.disqualify(version.bot, "Bot.", staff)
    player = corrections.disqualify(owner, "Player.", staff)
    corrections.undo_void(void)
    corrections.undo_disqualification(bot)
    assert board(ladder)[greedy].rating.games == 0
    corrections.undo_disqualification(player)
    assert board(ladder)[greedy].rating.games == 50


def test_a_disqualified_bot_plays_no_more_under_any_name(long_ladder, owner, greedy, staff, rng):
    version = active_version(owner, code="# cheat")
    tend(rng)
    corrections.disqualify(version.bot, "Cheating.", staff)
    assert not Match.objects.under_way().exists()
    active_version(owner), active_version(owner, "renamed", code="# cheat")
    honest = active_version(owner, "honest")
    tend(rng)
    assert set(board(long_ladder)) == set(seated(Match.objects.last())) == {greedy, honest}


def test_a_disqualified_bot_cannot_come_back_as_a_copy_of_a_clean_one(ladder, owner, greedy, staff):
    clean = active_version(owner, "clean", code="# clean")
    finish(ladder_match(ladder, clean, greedy), 30)
    verdict = corrections.disqualify(active_version(owner).bot, "Cheating.", staff)
    copy = active_version(owner, code="# clean")
    assert set(board(ladder)) == {greedy}
    assert not ladder.pairs.exists()
    corrections.undo_disqualification(verdict)
    assert board(ladder)[copy].rating.games == 50


def test_a_copy_of_a_disqualified_version_stays_off_a_later_ladder(owner, greedy, staff):
    corrections.disqualify(active_version(owner, code="# cheat").bot, "Cheating.", staff)
    active_version(owner), active_version(owner, "renamed", code="# cheat")
    assert set(board(Ladder.objects.create(slug="later", game=GAME))) == {greedy}


def test_results_that_race_a_disqualification_do_not_count(
    transactional_db, ladder, owner, greedy, staff
):
    version = active_version(owner)
    matches = [ladder_match(ladder, version, greedy) for _ in range(12)]
    Match.objects.update(queue="elsewhere")  # or those still waiting would be cancelled
    jobs = [lambda match=match: finish(match, 30) for match in matches]
    jobs.insert(6, lambda: corrections.disqualify(owner, "Cheating.", staff))
    all_at_once(lambda job: job(), jobs)
    assert board(ladder)[greedy].rating.games == 0
    corrections.undo_disqualification(Disqualification.objects.get())
    assert board(ladder)[greedy].rating.games == 12 * 50


def test_a_large_correction_is_counted_in_parts_before_any_fit(
    ladder, owner, greedy, staff, monkeypatch
):
    monkeypatch.setattr(ledger, "RECOUNTED_AT_ONCE", 2)
    monkeypatch.setattr(fitting, "RECOUNTS_PER_FIT", 1)
    version = active_version(owner)
    for _ in range(5):
        finish(ladder_match(ladder, version, greedy), 30)
    corrections.disqualify(owner, "Cheating.", staff)
    assert [fitting.refit(ladder) for _ in range(3)] == [False, False, True]
    assert not ladder.pairs.exists()


@pytest.fixture
def match(ladder, owner, greedy):
    return finish(ladder_match(ladder, active_version(owner), greedy), 30)


def test_staff_correct_in_the_browser_and_everyone_reads_why(match, staff, client, client_of):
    def note():
        return browser.get(match.get_absolute_url()).text

    browser, bot = client_of(staff), f"/bots/{GAME}/owner/bot/"
    assert "Void this match" in note()
    browser.post(f"/matches/{match.pk}/void/", {"reason": "<b>Slow</b> host"})
    browser.post(f"{bot}disqualify/", {"reason": "Copied code", "whole_player": "on"})
    assert "&lt;b&gt;Slow" in note()
    assert "&lt;b&gt;Slow" in (listing := client.get("/corrections/").text)
    assert "Undo" not in listing
    assert "Its owner is disqualified. The organiser’s reason: “Copied code”" in words(
        client.get(bot)
    )
    browser.post(f"/matches/{match.pk}/void/undo/")
    assert "a bot at its table is disqualified" in note()
    browser.post(f"/corrections/{Disqualification.objects.get().pk}/undo/")
    assert len(board(match.ladder)) == 2
    assert match.ladder.pairs.get().games == 50


def test_the_api_corrects_and_says_what_it_refuses(match, staff, client_of):
    api, void = client_of(staff), f"/api/v1/matches/{match.pk}/void"

    def disqualify(**whom):
        return api.post("/api/v1/disqualifications", {"reason": "Because.", **whom}, **JSON)

    assert "blank" in api.post(void, {"reason": " "}, **JSON).text
    assert api.post(void, {"reason": "Because."}, **JSON).status_code == 204
    assert "already void" in api.post(void, {"reason": "Again."}, **JSON).text
    assert [api.delete(void).status_code for _ in range(2)] == [204, 404]
    unplayed = ladder_match(match.ladder, *seated(match))
    refusal = api.post(f"/api/v1/matches/{unplayed.pk}/void", {"reason": "Early."}, **JSON)
    assert "Only a finished match" in refusal.text

    assert "no such player" in disqualify(player="house").text
    assert "both game and bot" in disqualify(player="owner", bot="bot").text
    verdict = disqualify(player="owner", game=GAME, bot="bot").json()
    assert "already" in disqualify(player="owner", game=GAME, bot="bot").text
    assert api.get("/api/v1/disqualifications").json()["items"][0]["target"] == "owner/bot"
    assert api.delete(f"/api/v1/disqualifications/{verdict['id']}").status_code == 204
    assert Void.objects.count() == Disqualification.objects.count() == 0
