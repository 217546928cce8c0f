"""All the chance of a tournament, derived from its secret seed: 64 hexadecimal digits."""

import hashlib
import hmac
import secrets

from arena_game.chance import ordering
from engine.formats import Stage, TournamentTable


def new_seed() -> str:
    return secrets.token_hex(32)


def seed_hash(secret_seed: str) -> str:
    """The SHA-256 of the seed's digits as text, as `printf SEED | sha256sum` gives it."""
    return hashlib.sha256(secret_seed.encode()).hexdigest()


def match_seed(secret_seed: str, table: TournamentTable) -> bytes:
    """The seed of a table's match.

    It stays the same if the match is played again, so no organiser can try for luckier deals.
    """
    return _derive(secret_seed, f"match {table.deal_key}")


def seating(secret_seed: str, table: TournamentTable) -> list[int]:
    """For each seat of the first game, an index into the table's entrants and then house bots."""
    contenders = len(table.entrants) + len(table.house)
    return list(ordering(_derive(secret_seed, f"seating {table.deal_key}"), "seats", contenders))


def marking_table(table_size: int, rival: int, first_deal: int, salt: str = "") -> TournamentTable:
    """A table of a gauntlet with bands. All who get this far against the rival have its deals."""
    key = f"rival-{rival}-from-{first_deal}"
    return TournamentTable(
        key=key,
        round=1,
        name="Marking",
        stage=Stage.LEAGUE,
        deal_key=f"{key} {salt}".strip(),
        entrants=(1,),
        house=(rival,) * (table_size - 1),
    )


def _derive(secret_seed: str, purpose: str) -> bytes:
    return hmac.digest(bytes.fromhex(secret_seed), purpose.encode(), "sha256")
