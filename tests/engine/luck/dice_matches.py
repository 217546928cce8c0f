"""Matches of the dice game between ways of playing, with no processes."""

from engine.luck.meter import LuckMeter
from engine.records import FaultKind, FaultMark, GameRecord
from engine.referee.dealing import dealt_games
from engine.referee.scoring import finishes_of
from engine.referee.seating import by_contender

FAULT = "fault"
BROKEN_FEATURES = "def features(position, seat, rival):\n    raise KeyError('oops')"
BANKS_AT = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "turn":
        action = "bank" if message["view"]["at_risk"] >= %d else "roll"
        print(json.dumps({"action": action}), flush=True)
"""


def banks_at(points):
    return lambda position: "bank" if position.at_risk >= points else "roll"


def faults_when_behind(position):
    behind = max(position.banked) - position.banked[position.seat]
    return FAULT if behind > 12 else banks_at(12)(position)


def play(game, ways, deals, seed=b"seed"):
    """A meter that has seen the match, and the match's finishes."""
    meter, finishes = LuckMeter(game, len(ways)), [[] for _ in range(deals)]
    for leg in range(len(ways)):
        for dealt in dealt_games(game, len(ways), seed, range(deals), leg):
            record = _game(game, ways, dealt)
            meter.add(record)
            finished = finishes_of(record, game.points_at(len(ways)))
            finishes[dealt.deal].append(by_contender(finished, record))
    return meter, finishes


def _game(game, ways, dealt):
    state, faults = dealt.state, {}
    while not state.over:
        legal, seat = state.legal_actions(), state.seat
        way = banks_at(1) if seat in faults else ways[dealt.contenders[seat]]
        action = way(state.position) if legal[1:] else legal[0]
        if action == FAULT:
            faults[seat] = FaultMark.of_fault(seat, FaultKind.CRASH, len(state.actions))
        else:
            state.apply(action)
    return GameRecord.of(
        game,
        state,
        deal=dealt.deal,
        leg=dealt.leg,
        contenders=dealt.contenders,
        faults=list(faults.values()),
    )
