"""Summing up reviews."""

from engine.review import FaultCost, GameReview, Grade, KindOfMistake, Verdict, summarise


def verdict(seat, cost, kind=None):
    return Verdict(0, seat, "a", "b", cost, [], kind, Grade.of(cost) if kind else None)


def test_kinds_are_averaged_over_all_games_and_only_the_seats_own_moves_count():
    moves = [
        verdict(0, 0.1, "early"),
        verdict(0, 0.2, "early"),
        verdict(0, 0),
        verdict(1, 0.9, "x"),
    ]
    won = GameReview([[0.5, 0.5], [1, 0]], [[0.1, -0.1], [0.2, -0.2]], [0, 1], moves, [])
    fault = FaultCost(1, 1, "crashes", 0.4)
    lost = GameReview([[0.5, 0.5], [1, 0]], [[0, 0]] * 2, [1], [verdict(1, 0.15, "late")], [fault])
    summary = summarise([("won", won, 0), ("lost", lost, 1)])
    assert summary[:5] == (2, 4, 0.5, 0.15, 0.425)
    assert summary.kinds == [
        KindOfMistake("crashes", 1, 0.2, 0.2),
        KindOfMistake("early", 2, 0.15, 0.15),
        KindOfMistake("late", 1, 0.075, 0.075),
    ]
    costliest = [(key, move.cost) for key, move in summary.moves]
    assert costliest == [("won", 0.2), ("lost", 0.15), ("won", 0.1)]


def test_one_game_cannot_cost_more_than_a_whole_game():
    moves = [verdict(0, 0.5, "loops")] * 30 + [verdict(0, 0.5, "late")] * 10
    summary = summarise([(0, GameReview([[0, 1]], [[0, 0]], [0], moves, []), 0)])
    assert [(kind.count, kind.cost) for kind in summary.kinds] == [(30, 0.75), (10, 0.25)]
    assert (summary.cost, summary.moves[0][1].cost) == (1, 0.5)


def test_no_games_give_an_empty_summary():
    assert summarise([]) == (0, 0, 0, 0, 0, [], [])
