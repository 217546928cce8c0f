"""What bots are sent, and what is taken as a reply."""

import json

import pytest

from arena_game import GAMES
from engine.referee import FaultKind, Limits, seeds
from engine.referee.bot import never_stop
from engine.referee.connection import Connection
from engine.referee.faults import FaultError
from engine.referee.log import HEAD_BYTES, TAIL_BYTES, Log
from engine.referee.notes import Notebook
from engine.sandbox import Sandbox
from engine.sandbox.linux_process import SHORT_BYTES

from .cast import AMPLE, SEED, bot, faults, first_fault, house, logged, play


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.fixture
def whole_logs(monkeypatch):
    monkeypatch.setattr("engine.referee.log.HEAD_BYTES", 1 << 24)


@pytest.mark.usefixtures("whole_logs")
@pytest.mark.parametrize("slug", GAMES)
def test_a_bot_that_records_its_input_has_only_what_its_seat_may_know(slug):
    match = play(bot(on_message="log(line.strip())"), game=slug, deals=2)
    received = logged(match.bots[0])
    for message in received:
        assert 1000 <= message.pop("time_ms", 1000) <= 11_000

    expected = []
    for record in match.records:
        seat, told = record.bots.index("tested"), 0
        start = {"type": "start", "protocol": 1, "game": slug, "players": 2, "seat": seat}
        clock = {"move_ms": 1000, "reserve_ms": 10_000, "params": {}}
        expected.append({**start, **clock, "bot_seed": seeds.bot_seed(SEED, record.deal, seat)})
        state = GAMES[slug].replay(2, record.chance)
        for index, action in enumerate(record.actions):
            if state.seat == seat and len(legal := state.legal_actions()) > 1:
                turn = {"view": state.view(seat), "events": state.events(seat, told)}
                expected.append(as_json({"type": "turn", "legal": legal, **turn}))
                told = index
            state.apply(action)
        end = {"type": "end", "events": state.events(seat, told), "ranks": record.ranks}
        expected.append(end | ({"scores": record.scores} if record.scores else {}))
    assert received == expected


def test_a_bot_seed_is_small_and_no_part_of_the_deal_seed():
    bot_seeds = {seeds.bot_seed(SEED, deal, seat) for deal in range(20) for seat in range(6)}
    assert len(bot_seeds) == 120
    assert all(0 <= value < 2**31 for value in bot_seeds)
    assert bot_seeds.isdisjoint(
        int.from_bytes(seeds.deal_seed(SEED, d)[:4]) >> 1 for d in range(20)
    )


def test_the_ranks_at_the_end_include_faults():
    listener = bot(on_message="if message['type'] == 'end': log(message['ranks'])")
    assert logged(play(listener, bot("exit(1)")).bots[0]) == [[1, 2], [2, 1]]


@pytest.mark.parametrize(
    "on_turn",
    [
        r"reply = reply.replace(b'\n', b'\r\n')",
        r"""reply = reply.replace(b'}', ', "note": "hé", "plan": [1, {}]}'.encode())""",
        "if turns < 3: send(reply[:5]); time.sleep(0.02); reply = reply[5:]",
        "if turns == 1: os.close(2)",
    ],
    ids=["CRLF", "unknown keys", "in pieces", "log closed"],
)
def test_a_reply_may_be_written_in_many_ways(on_turn):
    assert play(bot(on_turn)).records == play(bot()).records


@pytest.mark.parametrize(
    "reply",
    [
        r"b'thinking...\n'",
        r"b'\n'",
        r"""b'"draw"\n'""",
        r"""b'["draw"]\n'""",
        r"b'{}\n'",
        r"""b'{"action": 1}\n'""",
        r"""b'{"action": "draw", "note": "\xff"}\n'""",
        r"""b'{"x": ' + b'[' * 15000 + b'\n'""",
        r"reply[:-1] + b' ' * 20000 + b'\n'",
        "reply * 2",
        rf"reply[:-1].ljust({SHORT_BYTES - 1}) + b'\n' + reply",
        "reply + b'x'",
    ],
)
def test_anything_else_is_a_bad_reply(reply):
    fault = first_fault(bot(f"reply = {reply}"))
    assert fault.kind == FaultKind.BAD_REPLY
    assert "standard error" in fault.explanation
    assert len(fault.explanation) < 1000


def test_an_illegal_action_is_shown_as_text_beside_the_legal_ones():
    fault = first_fault(bot(r"""reply = b'{"action": "\\u001b[2J\\u0000fly"}\n'"""))
    assert fault.kind == FaultKind.ILLEGAL
    assert r"'\x1b[2J\x00fly'" in fault.explanation
    assert "'draw', 'stop'" in fault.explanation


@pytest.mark.parametrize(
    "on_turn",
    ["for _ in range(2000): send(reply * 1000)", "for _ in range(2000): send(b'x' * 20000)"],
    ids=["a flood", "a line without end"],
)
def test_endless_output_is_a_bad_reply(on_turn):
    assert first_fault(bot(on_turn)).kind == FaultKind.BAD_REPLY


def test_a_bot_that_replies_without_reading_its_input_makes_a_bad_reply():
    fault = first_fault(bot(setup=r"""send(b'{"action": "stop"}\n'); time.sleep(60)"""))
    assert fault.kind == FaultKind.BAD_REPLY
    assert "no turn had asked for" in fault.explanation


def test_a_greeting_on_standard_output_is_quoted():
    assert "hello" in first_fault(bot(setup="print('hello', flush=True)")).explanation


def test_more_input_than_a_pipe_holds_reaches_a_bot_that_reads():
    messages = b'{"type": "news"}\n' * 20_000 + b'{"type": "turn", "legal": ["draw"]}\n'
    with Sandbox().launch(bot().program, 128) as process:
        assert (
            Connection(process, bot().program, AMPLE, Notebook(Log(), AMPLE), never_stop).ask(
                messages, ["draw"], 0
            )
            == "draw"
        )


@pytest.mark.parametrize("setup", ["", "os.close(0)"])
def test_a_bot_that_does_not_read_cannot_block_the_referee(setup):
    limits = Limits(reserve_ms=200, startup_ms=0, idle_ms=0)
    deaf = bot(setup=f"{setup}\ntime.sleep(60)")
    with Sandbox().launch(deaf.program, 128) as process, pytest.raises(FaultError) as caught:
        Connection(process, deaf.program, limits, Notebook(Log(), AMPLE), never_stop).ask(
            b"x" * 1_000_000, ["draw"], 0
        )
    assert caught.value.kind == FaultKind.TIMEOUT


def test_a_megabyte_of_log_a_move_is_capped():
    noisy = bot("log('x' * 1_000_000)", setup="log('first')", on_exit="log('last')")
    match = play(noisy)
    log = match.bots[0].log
    assert faults(match) == []
    assert len(log) < HEAD_BYTES + TAIL_BYTES + 100
    assert (log[:5], log[-5:]) == ("first", "last\n")
    assert "bytes left out" in log


def test_a_log_is_text_whatever_was_written():
    match = play(bot(setup=r"os.write(2, b'a\x00\xffb')"))
    assert match.bots[0].log == "a\ufffd\ufffdb" * 2


def test_a_bot_imports_its_own_modules_whatever_their_names():
    files = {"engine.py": b"N = 1", "bot/__init__.py": b"N = 2", "bots/deep.py": b"N = 3"}
    source = "import engine, bot, bots.deep; log(engine.N + bot.N + bots.deep.N)"
    match = play(bot(setup=source, files=files), house())
    assert logged(match.bots[0]) == [6, 6]


def test_half_a_character_is_only_an_illegal_action():
    assert first_fault(bot(r"""reply = b'{"action": "\\ud800"}\n'""")).kind == FaultKind.ILLEGAL
