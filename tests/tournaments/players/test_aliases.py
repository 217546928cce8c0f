from tournaments.players.aliases import Aliases
from tournaments.players.names import USERNAME_VALIDATORS

IDS = [*range(1, 500), 2**22 - 1, 2**22, 2**24, 2**40]


def test_each_id_has_its_own_alias_which_leads_back_to_it():
    aliases = Aliases("key")
    assert [aliases.owner_id(aliases.of_owner(pk, "ada").upper()) for pk in IDS] == IDS
    assert len({aliases.of_bot(pk) for pk in IDS}) == len(IDS)
    for validate in USERNAME_VALIDATORS:
        validate(aliases.of_owner(IDS[-1], "ada"))


def test_an_alias_follows_from_the_key_and_not_from_the_name():
    """These must never change, or every space's aliases would."""
    assert (
        Aliases("key").of_owner(7, "ada")
        == Aliases("key").of_owner(7, "bob")
        == "plucky-condor-277"
    )
    assert Aliases("key").of_bot(7) == "bot-d01ee1"
    assert Aliases("other").of_owner(7, "ada") != "plucky-condor-277"


def test_other_text_is_no_alias():
    for text in ("", "ada", "brave-ada-1", "brave-otter-01", "brave-otter-" + "9" * 30):
        assert Aliases("key").owner_id(text) is None
