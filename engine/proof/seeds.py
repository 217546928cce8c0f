"""All the chance of a tournament, derived from its secret seed: 64 hexadecimal digits."""

import hashlib
import hmac
import secrets

from arena_game.chance import ordering
from engine.formats import Table


def new_seed() -> str:
    return secrets.token_hex(32)


def seed_hash(seed: str) -> str:
    """The SHA-256 of the seed's digits as text, as `printf SEED | sha256sum` gives it."""
    return hashlib.sha256(seed.encode()).hexdigest()


def match_seed(seed: str, table: Table) -> bytes:
    """The seed of a table's match.

    It stays the same if the match is played again, so no organiser can try for luckier deals.
    """
    return _derive(seed, f"match {table.deal_key}")


def seating(seed: str, table: Table) -> list[int]:
    """For each seat of the first game, an index into the table's entrants and then house bots."""
    contenders = len(table.entrants) + len(table.house)
    return list(ordering(_derive(seed, f"seating {table.deal_key}"), "seats", contenders))


def _derive(seed: str, purpose: str) -> bytes:
    return hmac.digest(bytes.fromhex(seed), purpose.encode(), "sha256")
