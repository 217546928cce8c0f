import pytest

from engine.league.sweeps import MOST_BOTS, combinations_of, read_sweep
from engine.programs import ProgramError
from engine.programs.params import as_json
from engine.rating.graph import DENSE_UP_TO


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("x=0.1:0.4:0.1", [0.1, 0.2, 0.3, 0.4]),
        ("x=0:1:0.4", [0.0, 0.4, 0.8]),
        ("x=1:3", [1, 2, 3]),
        ("x=0:100", list(range(0, 101, 5))),
        ("x=0:1.0", [tenths / 10 for tenths in range(11)]),
        ("x=2:-2:2", [2, 0, -2]),
        ('x=bold,true,1,"a:b",[1,2]', ["bold", True, 1, "a:b", [1, 2]]),
    ],
)
def test_a_sweep_has_the_values_that_would_be_typed(text, values):
    assert as_json(read_sweep(text).values) == as_json(values)


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["x"], "is not a sweep"),
        (["x=1"], "is not a sweep"),
        (["x=0,1:0,5"], "is not a sweep"),
        (["x=0:inf"], "is not a sweep"),
        (["x=1:1"], "two different ends"),
        (["x=0:1:0"], "a step that fits"),
        (["x=0:1:2"], "a step that fits"),
        (["x=0:1e99:1e-99"], "Use larger steps"),
        (["x=1,1"], "has a value twice"),
        (["x=1,nan"], "JSON cannot carry"),
        (["1x=1,2"], "cannot name a parameter"),
        (["x=1,2", "x=3,4"], "swept twice"),
        (["x=1:20", "y=1:20"], "That makes 400 variants"),
    ],
)
def test_a_bad_sweep_is_explained(texts, reason):
    with pytest.raises(ProgramError, match=reason):
        combinations_of(list(map(read_sweep, texts)))


def test_two_sweeps_make_a_grid():
    grid = combinations_of([read_sweep("x=1:2"), read_sweep("y=a,b")])
    assert grid == [{"x": x, "y": y} for x in (1, 2) for y in "ab"]


def test_the_largest_league_needs_no_scipy():
    assert MOST_BOTS <= DENSE_UP_TO
