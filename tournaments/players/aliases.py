"""Aliases for owners and bots, such as brave-otter-417/bot-3fa9c1.

An alias is a row's id, shuffled with a secret key and written in words. So it never changes, no two
are the same, it owes nothing to the real name, and it needs no table.
"""

import hmac
import re
from dataclasses import dataclass
from functools import lru_cache

from tournaments.players.names import DELETED

ADJECTIVES = """
    amber azure bold brave breezy bright brisk calm cheery clever coral cosmic cosy crisp daring
    deft eager early fair fancy fleet frosty gentle glad golden grand green happy hardy jade jolly
    keen kind lively loyal lucky lunar mellow merry mighty misty neat nimble noble plucky polar
    proud quick quiet rapid rosy royal silent silver sleek snowy solar spry steady sunny swift tidy
    vivid witty
""".split()  # noqa: SIM905
ANIMALS = """
    alpaca badger beaver bison camel condor coyote crane deer dingo dove eagle egret elk falcon
    ferret finch fox gecko gibbon gull hare hawk heron ibex ibis impala jaguar kiwi koala lark lemur
    lion llama lynx marten moose newt ocelot orca oryx osprey otter owl panda parrot puffin puma
    quail raven robin salmon seal stork swan tapir tern tiger toucan trout turtle wolf wren zebra
""".split()  # noqa: SIM905
PAIRS = len(ADJECTIVES) * len(ANIMALS)
OWNER_ALIAS = re.compile(r"([a-z]+)-([a-z]+)-(0|[1-9][0-9]{0,9})")
OWNER_BITS, BOT_BITS = 22, 24  # that are shuffled: up to three digits after the words, and six hex
ROUNDS = 10


@dataclass(frozen=True)
class Aliases:
    key: str

    def of_owner(self, owner_id: int, name: str) -> str:
        """All that it keeps of the name is whether the account is deleted."""
        number, pair = divmod(_shuffled(f"{self.key} owner", OWNER_BITS, owner_id), PAIRS)
        adjective, animal = divmod(pair, len(ANIMALS))
        alias = f"{ADJECTIVES[adjective]}-{ANIMALS[animal]}-{number}"
        return DELETED + alias if name.startswith(DELETED) else alias

    def of_bot(self, bot_id: int) -> str:
        return f"bot-{_shuffled(f'{self.key} bot', BOT_BITS, bot_id):06x}"

    def of_digest(self, digest: str) -> str:
        """What stands for a source's hash, which would be the same in a space with no aliases."""
        return hmac.digest(self.key.encode(), digest.encode(), "sha256").hex()

    def owner_id(self, alias: str) -> int | None:
        """The id that has this alias. None if the text is no alias."""
        parts = OWNER_ALIAS.fullmatch(alias.lower().removeprefix(DELETED))
        if not (parts and parts[1] in ADJECTIVES and parts[2] in ANIMALS):
            return None
        pair = ADJECTIVES.index(parts[1]) * len(ANIMALS) + ANIMALS.index(parts[2])
        return _shuffled(f"{self.key} owner", OWNER_BITS, int(parts[3]) * PAIRS + pair, back=True)


@lru_cache(maxsize=50_000)
def _shuffled(key: str, bits: int, number: int, *, back: bool = False) -> int:
    """Permute a number's lowest bits with a Feistel network. `back` undoes it."""
    half = 1 << bits // 2
    high, low = divmod(number, half * half)
    left, right = divmod(low, half)
    for step in reversed(range(ROUNDS)) if back else range(ROUNDS):
        mixed = hmac.digest(key.encode(), f"{step} {high} {right}".encode(), "sha256")
        left, right = right, left ^ int.from_bytes(mixed[:4]) % half
    return (high * half + right) * half + left
