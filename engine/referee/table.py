"""One game, played out by the bots at a table."""

import random
from collections.abc import Sequence

from arena_game.contract import Game, GameError
from engine.records import FaultMark, GameRecord
from engine.referee import protocol, seeds
from engine.referee.bot import Bot
from engine.referee.clock import Limits
from engine.referee.dealing import DealtGame
from engine.referee.faults import FaultError
from engine.referee.game_errors import check_points, game_code, no_legal_action, past_the_cap
from engine.referee.scoring import final_ranks


def play_game(
    game: Game,
    bots: Sequence[Bot],
    names: Sequence[str],
    dealt: DealtGame,
    *,
    seed: bytes,
    limits: Limits,
) -> GameRecord:
    """Play a deal with the bots, which are given by contender. All are paused when it returns."""
    deal, leg, state, contenders, bot_seeds = dealt
    bots = [bots[contender] for contender in contenders]
    marks = []
    stand_ins: dict[int, random.Random] = {}  # for the seats whose bots have failed

    for seat, bot in enumerate(bots):
        if kind := bot.forfeit(leg):
            marks.append(FaultMark.of_forfeit(seat, kind))
            stand_ins[seat] = seeds.stand_in(seed, deal, seat)
        else:
            bot.notes.deal, bot.notes.leg = deal, leg
            bot.start_game(protocol.start(game, len(bots), seat, bot_seeds[seat], limits))

    # Each `try` holds the game's code alone: what a bot or the host raises is no GameError.
    running = bots[0]
    for at in range(game.move_cap):
        try:
            if state.over:
                break
            legal = state.legal_actions()
            if len(legal) == 1:
                state.apply(legal[0])
                continue
            bot = bots[seat := state.seat]
        except Exception as error:
            raise GameError.of(error) from error
        if not legal:
            raise no_legal_action(game, seat)
        if seat in stand_ins:
            running.pause()
            action = stand_ins[seat].choice(legal)
        else:
            # Pausing is slow, so a bot that moves several times in a row runs on between them.
            if bot is not running:
                running.pause()
                running = bot
            try:
                action = bot.choose(state, legal)
            except FaultError as fault:
                bot.fail(fault, deal=deal, leg=leg, at=at)
                marks.append(FaultMark.of_fault(seat, fault.kind, at))
                stand_ins[seat] = seeds.stand_in(seed, deal, seat)
                action = stand_ins[seat].choice(legal)
        try:
            state.apply(action)
        except Exception as error:
            raise GameError.of(error) from error
    running.pause()

    with game_code():
        if not state.over:
            raise past_the_cap(game)
        record = GameRecord.of(
            game,
            state,
            deal=deal,
            leg=leg,
            bots=[names[contender] for contender in contenders],
            bot_seeds=bot_seeds,
            faults=marks,
            contenders=contenders if len(bots) > 2 else None,  # two can sit in only one order
        )
        check_points(game, record)
        ranks = final_ranks(record)
        for seat, bot in enumerate(bots):
            if seat not in stand_ins:
                bot.end_game(state, ranks, record.scores)
    return record
