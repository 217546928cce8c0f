"""The warning of a parameter that a bot does not read."""

import pytest

from engine.programs import Program
from engine.programs.unread_params import warnings_of_unread


def warnings(name, code, **other_files):
    files = {"main.py": code, "bot.toml": f"[params]\n{name} = 1", **other_files}
    program = Program({path: text.encode() for path, text in files.items()}, "main.py")
    return list(warnings_of_unread(program, [name]))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("risk", 'RISK = param("risk", 0.3)'),
        ("max-depth", "param(\n    'max-depth', 2)"),
        ("w_12", 'param("risk", 0); [param(f"w_{n}", 0) for n in range(20)]'),
        ("w3", 'param("w" + str(n), 0)'),
        ("depth", 'param("risk", 0); message["params"]["depth"]'),
        ("risk", "const { risk } = message.params;"),
        ("risk", 'message.Params["risk"]'),
    ],
)
def test_a_parameter_that_is_read_gets_no_warning(name, code):
    assert warnings(name, code) == []


def test_the_names_may_be_in_a_file_of_settings():
    assert warnings("risk", "param(name, default)", **{"defaults.json": '{"risk": 1}'}) == []


@pytest.mark.parametrize(
    ("name", "code", "reason"),
    [
        ("risk", "risk = 0.3", "The code reads no parameters."),
        ("RISK", 'RISK = param("risk", 0.3)', "The code reads only 'risk'."),
        ("ris", "risk = message.params.risk;", "That name is nowhere in the code."),
    ],
)
def test_an_unread_parameter_is_named_with_the_reason(name, code, reason):
    assert warnings(name, code) == [f"The parameter {name!r} seems to do nothing. {reason}"]
