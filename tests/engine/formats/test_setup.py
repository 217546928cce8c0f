import pytest

from engine.formats import Format, Setup, SetupError, Tournament

ROBIN, SWISS, SINGLE, DOUBLE, GAUNTLET = Format


@pytest.mark.parametrize(
    ("setup", "entrants", "field", "words"),
    [
        (Setup(SINGLE), 1, "entrants", "from 2 to 1,024, not 1"),
        (Setup(SWISS), 10**9, "entrants", "from 2 to 1,024"),
        (Setup(SINGLE, 7), 8, "table_size", "from 2 to 6"),
        (Setup(DOUBLE, 3), 8, "table_size", "needs tables of 2"),
        (Setup(SINGLE, third_place=True), 3, "third_place", "4 or more"),
        (Setup(SINGLE, 4, third_place=True), 8, "third_place", "tables of 2"),
        (Setup(SINGLE, 5, advance=3), 8, "advance", "2 from a table of 5"),
        (Setup(SWISS, rounds=8), 8, "rounds", "after round 7"),
        (Setup(SWISS, rounds=0), 8, "rounds", "not 0"),
        (Setup(SWISS, qualifiers=9), 8, "qualifiers", "only 8 entrants"),
        (Setup(SWISS, qualifiers=-1), 8, "qualifiers", "from 2"),
        (Setup(SWISS, qualifiers=4, knockout=SWISS), 8, "knockout", "single or double"),
        (Setup(ROBIN, repeats=0), 8, "repeats", "from 1 to 10"),
        (Setup(ROBIN), 129, "format", "at most 128"),
        (Setup(ROBIN, 3), 65, "format", "at most 64"),
        (Setup(ROBIN, groups=2), 8, "qualifiers", "how many qualify"),
        (Setup(ROBIN, groups=0), 8, "groups", "not 0"),
        (Setup(ROBIN, groups=3, qualifiers=4), 9, "qualifiers", "multiple of 3"),
        (Setup(ROBIN, groups=4, qualifiers=4), 7, "groups", "at least 8 entrants"),
        (Setup(GAUNTLET), 8, "house_bots", "from 1 to 20"),
    ],
)
def test_an_impossible_setup_is_refused_in_words(setup, entrants, field, words):
    with pytest.raises(SetupError, match=words) as refusal:
        Tournament(setup, entrants)
    assert refusal.value.field == field


def test_a_setup_can_be_checked_before_the_field_is_known():
    Setup(SWISS, rounds=9, qualifiers=16).check()
    with pytest.raises(SetupError, match="4 or more"):
        Setup(SWISS, qualifiers=2, third_place=True).check()
