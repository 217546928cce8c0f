"""The limit on how long one match may take, which ladders and tournaments share."""

import re

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from arena_game import GAMES
from tests.support.cast import GAME
from tournaments.brackets.models import Tournament
from tournaments.ladders.models import Ladder

MONTHS = {"deals": 1000, "move_ms": 10_000, "reserve_ms": 600_000}
LADDER = {"slug": "slow", "game": GAME, "table_size": 6, "memory_mb": 512}
LIMIT = "the limit is 24"


@pytest.mark.parametrize("route", ["ladders", "tournaments"])
def test_the_api_refuses_a_match_of_months_and_names_the_deals_that_fit(staff, client_of, route):
    def post(**terms):
        body = LADDER | MONTHS | {"name": "Slow", "table_size": 2} | terms
        if route == "tournaments":
            body["format"] = "round-robin"
        return client_of(staff).post(f"/api/v1/{route}", body, "application/json")

    refusal = post()
    assert (refusal.status_code, LIMIT in refusal.text) == (422, True)
    deals = int(re.search(r"lower the deals to (\d+)", refusal.text)[1])
    assert LIMIT in post(deals=deals + 1).text
    assert post(deals=deals).status_code == 201


def test_the_form_refuses_it_too(staff, client_of):
    page = client_of(staff).post(reverse("new-ladder"), LADDER | MONTHS)
    assert LIMIT in page.text
    assert not Ladder.objects.filter(slug="slow").exists()


def test_a_knockout_counts_the_deals_that_break_a_tie(db):
    terms = LADDER | MONTHS | {"name": "Slow", "table_size": 2, "deals": 5}
    Tournament(**terms, format="round-robin").clean()
    with pytest.raises(ValidationError, match=LIMIT):
        Tournament(**terms, format="single-elimination").clean()


@pytest.mark.parametrize("game", GAMES)
def test_the_default_clock_allows_the_most_deals_at_the_biggest_table(db, game):
    assert Ladder(**LADDER | {"game": game}, deals=1000).worst_seconds(6, 1000) < 24 * 3600


def test_a_stored_ladder_that_is_too_long_can_be_edited_but_not_lengthened(db):
    ladder = Ladder.objects.create(**LADDER, **MONTHS | {"deals": 900})
    ladder.name, ladder.deals = "Renamed", 800
    ladder.full_clean()
    ladder.deals = 901
    with pytest.raises(ValidationError, match=LIMIT):
        ladder.full_clean()


@pytest.mark.parametrize("wrong", [{"game": "chess"}, {"table_size": 9}, {"deals": None}], ids=str)
def test_a_wrong_field_has_only_its_own_error(db, wrong):
    with pytest.raises(ValidationError) as caught:
        Ladder(**LADDER | MONTHS | wrong).full_clean()
    assert caught.value.message_dict.keys() == wrong.keys()
