"""One game, played out by the bots at a table."""

import random
from collections.abc import Sequence

from engine.games.contract import Game, State
from engine.records import FaultMark
from engine.referee import protocol, seeds
from engine.referee.bot import Bot
from engine.referee.clock import Limits
from engine.referee.faults import FaultError
from engine.referee.scoring import rank_faults_last


def play_game(
    game: Game, bots: Sequence[Bot], *, seed: bytes, deal: int, leg: int, limits: Limits
) -> tuple[State, list[FaultMark]]:
    """Play a deal with the bots in this seat order. They are all paused when it returns."""
    state = game.deal(len(bots), seeds.deal_seed(seed, deal))
    marks = []
    stand_ins: dict[int, random.Random] = {}  # for the seats whose bots have failed

    for seat, bot in enumerate(bots):
        if kind := bot.forfeit(leg):
            marks.append(FaultMark(seat, kind.value, 0))
            stand_ins[seat] = seeds.stand_in(seed, deal, seat)
        else:
            bot.notes.deal, bot.notes.leg = deal, leg
            bot_seed = seeds.bot_seed(seed, deal, seat)
            bot.start_game(protocol.start(game, len(bots), seat, bot_seed, limits))

    running = bots[0]
    while not state.over:
        legal, seat = state.legal_actions(), state.seat
        if len(legal) == 1:
            state.apply(legal[0])
        elif seat in stand_ins:
            running.pause()
            state.apply(stand_ins[seat].choice(legal))
        else:
            # Pausing is dear, so a bot that moves several times in a row runs on between them.
            if bots[seat] is not running:
                running.pause()
                running = bots[seat]
            try:
                state.apply(running.choose(state, legal))
            except FaultError as fault:
                running.fail(fault, deal=deal, leg=leg, at=len(state.actions))
                marks.append(FaultMark(seat, fault.kind.value, len(state.actions)))
                stand_ins[seat] = seeds.stand_in(seed, deal, seat)
    running.pause()

    ranks = rank_faults_last(state.ranks(), stand_ins)
    for seat, bot in enumerate(bots):
        if seat not in stand_ins:
            bot.end_game(state, ranks)
    return state, marks
