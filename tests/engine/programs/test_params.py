"""Parameters, as they are typed after a bot's name and written in bot.toml."""

from dataclasses import replace

import pytest

from engine.programs import Program, ProgramError, params_of, read_upload
from engine.programs.folders import zip_of
from engine.programs.manifest import with_fixed_params
from engine.programs.params import as_json, read_json, read_params, split_bot, written

SOURCE = b"print('hello')\n"


def uploaded(manifest: bytes, source: bytes = SOURCE) -> Program:
    return read_upload("bot.zip", zip_of({"main.py": source, "bot.toml": manifest}))


@pytest.mark.parametrize(
    ("typed", "as_sent"),
    [
        ("risk=0.3,depth=2", '{"depth":2,"risk":0.3}'),
        ("a=-.5, b = +3,c=1e-3,d=2.", '{"a":-0.5,"b":3,"c":0.001,"d":2.0}'),
        ("a=true,b=False,c=bold,d=x=y", '{"a":true,"b":false,"c":"bold","d":"x=y"}'),
        ('a="007",b="x,y",c="",d=été', '{"a":"007","b":"x,y","c":"","d":"été"}'),
        ("w=[1, 2.5,up],none=[]", '{"none":[],"w":[1,2.5,"up"]}'),
    ],
)
def test_numbers_stay_numbers_and_text_stays_text(typed, as_sent):
    params = read_params(typed)
    assert as_json(params) == as_sent
    again = ",".join(f"{name}={written(value)}" for name, value in params.items())
    assert as_json(read_params(again)) == as_json(read_json(as_sent)) == as_sent


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("", "NAME=VALUE"),
        ("risk", "NAME=VALUE"),
        ("risk=0,3", "with a point"),
        ("risk=", "no value"),
        ("risk=1,risk=1", "given twice"),
        ("2x=1", "cannot name"),
        ("risk=NaN", "is nan"),
        ("risk=-inf", "is -inf"),
        ("risk=1e999", "is inf"),
        ("n=9007199254740992", "lose digits"),
        ("n=" + "9" * 3000, "is inf"),
        ('a="open', "quotes"),
        ("a=[1,2", "must end in ]"),
        ("a=\x1b[2J", "cannot be printed"),
        ("a=\udcff", "cannot be printed"),
        ("a=" + "x" * 2000, "over the limit"),
        ("a=" + "[" * 100_000, "over the limit"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_bad_parameters_are_refused_with_the_cause(typed, problem):
    with pytest.raises(ProgramError, match=problem):
        read_params(typed)


@pytest.mark.parametrize(
    "text", ["[]", "{", '{"a":NaN}', '{"a":1,"a":2}', '{"a":null}', "[" * 9000]
)
def test_bad_json_is_refused(text):
    with pytest.raises(ProgramError, match="parameter"):
        read_json(text)


def test_the_longest_path_that_exists_is_the_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("my", "my,risk=1"):
        (tmp_path / name).touch()
    assert split_bot("my,risk=1") == ("my,risk=1", None)
    assert split_bot("my,risk=1,depth=2") == ("my,risk=1", "depth=2")
    assert split_bot("my,risk=2") == ("my", "risk=2")
    assert split_bot("my,oops") == ("my", "oops")
    assert split_bot("gone, old.py") == ("gone, old.py", None)
    assert split_bot("house:search,a=1,b=2") == ("house:search", "a=1,b=2")


def test_overrides_win_over_the_manifest_and_need_no_new_build():
    program = uploaded(b"\xef\xbb\xbf[params]\r\nrisk = 0.5\r\ndepth = 2\r\n")
    variant = replace(program, overrides={"risk": 0.3})
    assert params_of(Program.unpack(program.pack())) == {"depth": 2, "risk": 0.5}
    assert params_of(variant) == {"depth": 2, "risk": 0.3}
    assert variant.digest == program.digest


@pytest.mark.parametrize(
    ("manifest", "problem"),
    [
        (b"risk = 0.3", "below a line that says"),
        (b"params = 3", "below a line that says"),
        (b"[params]\nrisk = nan", "bot.toml: .* is nan"),
        (b"[params]\nday = 2020-01-01", "must be a number"),
        (b"[params.search]\ndepth = 2", "must be a number"),
        (b"[params]\na = 1\na = 2", "not valid TOML"),
        (b"[params]\nentry = 'main.py'", "must come above"),
    ],
)
def test_a_bad_manifest_is_refused(manifest, problem):
    with pytest.raises(ProgramError, match=problem):
        uploaded(manifest)


@pytest.mark.parametrize("source", [SOURCE, b"from . import main\n"], ids=["script", "package"])
def test_fixed_parameters_are_stored_and_survive_a_download(source):
    program = uploaded(b"entry = 'main.py'  # mine\n[params]\nrisk = 1\ndepth = 2", source)
    fixed = with_fixed_params(program, {"risk": 1.0, "word": 'a "b" \\ 🐒', "w": [1e-7, True]})
    again = read_upload("bot.zip", fixed.pack())
    assert again.digest == fixed.digest != program.digest
    expected = r'{"depth":2,"risk":1.0,"w":[1e-07,true],"word":"a \"b\" \\ 🐒"}'
    assert as_json(params_of(again)) == expected
    assert with_fixed_params(program, {"risk": 1}) == program
