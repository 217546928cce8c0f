"""The seeds of a match's deals and bots, derived from its secret seed. None reveals another."""

import hmac
import random


def deal_seed(seed: bytes, deal: int) -> bytes:
    """The seed of a deal, which is the same in every leg."""
    return _derive(seed, f"deal {deal}")


def bot_seed(seed: bytes, deal: int, seat: int) -> int:
    """The seed for a bot's own randomness. It fits a signed 32-bit integer."""
    return int.from_bytes(_derive(seed, f"bot {deal} {seat}")[:4]) >> 1


def stand_in(seed: bytes, deal: int, seat: int) -> random.Random:
    """Chooses the referee's moves for a seat whose bot has failed."""
    return random.Random(_derive(seed, f"stand-in {deal} {seat}"))


def _derive(seed: bytes, purpose: str) -> bytes:
    return hmac.digest(seed, purpose.encode(), "sha256")
