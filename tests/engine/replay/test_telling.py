from engine.replay.outcomes import result_of


def test_a_result_names_every_winner():
    assert result_of([2, 1], None, []).text == "Seat 1 wins."
    tie = result_of([1, 3, 1], [30, 9, 30], [])
    assert tie.text == "Seats 0 and 2 share first place with 30 points."
