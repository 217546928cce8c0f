"""Real paired deals and their luck, played in this process.

Both are kept in the temporary folder, so a new evaluator is scored on the same games without
playing them again. Delete that folder after changing a bot.
"""

import hashlib
import io
import os
import tempfile
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from arena_game import GAMES
from engine.luck import evaluator_of
from engine.records import FaultKind, FaultMark, GameRecord, decode_record, encode_records
from engine.referee import seeds
from engine.referee.dealing import dealt_games
from engine.referee.scoring import finishes_of
from engine.referee.seating import by_contender, contenders_in
from tests.benchmarks.luck.bots import Bot, GiveUpError

CACHE = Path(tempfile.gettempdir()) / "arena-luck-benchmark"
DEALS_IN_A_FILE = 50


def played(slug, names, deals):
    """The records of a match between the bots of these names, by deal and leg."""
    return [deal for part in _parts(deals) for deal in _played(slug, names, part)][:deals]


def finishes(slug, names, deals):
    """How those games ended, by deal, leg and contender."""
    points = GAMES[slug].points
    return [
        [by_contender(finishes_of(leg, points), leg) for leg in deal]
        for deal in played(slug, names, deals)
    ]


def controls(slug, names, deals, match_deals=DEALS_IN_A_FILE):
    """Their luck, by deal, leg, control, contender and rival, as in matches of that length."""
    evaluator = evaluator_of(GAMES[slug])

    def luck_of(match):
        legs = [replace(leg, deal=number) for number, deal in enumerate(match) for leg in deal]
        return zip(evaluator.luck(legs), map(np.argsort, map(contenders_in, legs)), strict=True)

    def measure(part):
        dealt, starts = _played(slug, names, part), range(0, len(part), match_deals)
        by_game = [each for at in starts for each in luck_of(dealt[at : at + match_deals])]
        luck = np.array([each[:, order][:, :, order] for each, order in by_game])
        np.save(file := io.BytesIO(), luck.reshape(len(part), len(names), *luck.shape[1:]))
        return file.getvalue()

    kind = f"{'' if match_deals == DEALS_IN_A_FILE else match_deals}L{evaluator.digest}"
    files = (_cached(slug, names, part, kind, measure) for part in _parts(deals))
    return np.concatenate([np.load(io.BytesIO(file)) for file in files])[:deals]


def _parts(deals):
    return [range(first, first + DEALS_IN_A_FILE) for first in range(0, deals, DEALS_IN_A_FILE)]


def _cached(slug, names, part, kind, make):
    path = CACHE / f"{slug} {GAMES[slug].digest[:8]}" / " ".join(names) / f"{part[0]} {kind[:8]}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{os.getpid()}")
        unfinished.write_bytes(make(part))
        unfinished.replace(path)
    return path.read_bytes()


def _played(slug, names, part):
    def play(part):
        game, seats = GAMES[slug], len(names)
        seed = hashlib.sha256(f"luck benchmark {' '.join(names)}".encode()).digest()
        legs = [dealt_games(game, seats, seed, part, leg) for leg in range(seats)]
        dealt = [leg for deal in zip(*legs, strict=True) for leg in deal]
        return encode_records(_play_game(game, names, each, seed) for each in dealt)

    records = list(map(decode_record, _cached(slug, names, part, "records", play).splitlines()))
    return [records[first : first + len(names)] for first in range(0, len(records), len(names))]


def _play_game(game, names, dealt, seed):
    """As the referee does, it plays forced moves itself, and random ones after a fault."""
    deal, leg, state, contenders, bot_seeds = dealt
    seated = [names[contender] for contender in contenders]
    bots = [Bot(game.slug, *each) for each in zip(seated, bot_seeds, strict=True)]
    faults, stand_ins = [], {}
    while not state.over:
        seat, legal = state.seat, state.legal_actions()
        if len(legal) == 1:
            state.apply(legal[0])
        elif seat in stand_ins:
            state.apply(stand_ins[seat].choice(legal))
        else:
            try:
                state.apply(bots[seat].choose(state))
            except GiveUpError:
                faults.append(FaultMark.of_fault(seat, FaultKind.CRASH, len(state.actions)))
                stand_ins[seat] = seeds.stand_in(seed, deal, seat)
    return GameRecord.of(
        game, state, deal=deal, leg=leg, bots=seated, faults=faults, contenders=contenders
    )
