"""The bytes that a game takes in the database, for house:random against house:greedy."""

from arena_game import GAMES
from engine.programs import house_program
from engine.records import encode_records
from engine.referee import Contender, Limits, play_match
from engine.sandbox import Sandbox
from tournaments.matches.packing import PackedRecords


def main():
    for game in GAMES.values():
        pair = [Contender(name, house_program(game.slug, name)) for name in ("random", "greedy")]
        for pairs in 1, 2:
            terms = {"deals": 25, "seed": bytes(32), "limits": Limits(), "launcher": Sandbox()}
            records = play_match(game, pair * pairs, **terms).records
            plain, stored = encode_records(records), PackedRecords.of(records).encode()
            sizes = f"{len(plain) // len(records):,} plain, {len(stored) // len(records)} stored"
            print(f"{game.title}, {2 * pairs} seats: {sizes}")


if __name__ == "__main__":
    main()
