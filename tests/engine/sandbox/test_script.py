"""Builds that misbehave. Each is bounded, so that it ends by itself if its guard fails."""

import select
import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from engine.sandbox import HostError, Sandbox, watching
from engine.sandbox.script import Script, ScriptError, ScriptLimits
from tests.support.waiting import eventually

SMALL = ScriptLimits(memory_mb=64, processes=12, tmp_mb=2, product_mb=1, output_kb=64)


def run(text, **limits):
    return Sandbox().run(Script(text, files={"a b": b"in"}, limits=replace(SMALL, **limits)))


def failure(text, **limits):
    with pytest.raises(ScriptError) as caught:
        run(text, **limits)
    return caught.value


def test_a_script_reads_its_files_and_leaves_its_words_and_products():
    outcome = run("echo one; echo two >&2; cat 'a b' | tr a-z A-Z >$OUT/made")
    assert (outcome.words, outcome.products) == ("one\ntwo\n", {"made": b"IN"})


def test_cpu_time_counts_for_processes_that_have_come_and_gone():
    spin = "python3 -S -c 'import time\nwhile time.process_time() < 0.1: pass'"
    assert "CPU time" in failure(f"for _ in $(seq 30); do {spin}; done", cpu_seconds=0.3).problem


def test_a_script_that_sleeps_is_ended():
    assert "stood still" in failure("sleep 60", idle_seconds=0.1).problem


def test_memory_counts_for_all_processes_together_orphans_included():
    hold = "python3 -S -c 'import time; held = b\"x\" * (25 << 20); time.sleep(30)'"
    assert "64 MB of memory" in failure(f"({hold} &); ({hold} &); {hold}").problem


@pytest.mark.parametrize(("kills", "blamed"), [(0, ScriptError), (1, HostError)])
def test_a_child_that_the_kernel_kills_for_memory_is_the_hosts_failure(
    kills, blamed, tmp_path, monkeypatch
):
    """To run the host out of memory would harm it, so this test plays the kernel's part."""
    counters = tmp_path / "vmstat"
    counters.write_text(watching.KERNEL_COUNTERS.read_text())
    monkeypatch.setattr(watching, "KERNEL_COUNTERS", counters)
    measured, measure = [], watching._measure
    monkeypatch.setattr(watching, "_measure", lambda root: measured.append(root) or measure(root))

    def sleepers():
        family = psutil.Process(measured[0]).children(recursive=True) if measured else []
        return [each for each in family if each.name() == "sleep"]

    with ThreadPoolExecutor(1) as pool:
        build = pool.submit(run, "sleep 60 || exit 1", idle_seconds=60)
        [child] = eventually(sleepers)
        counters.write_text(counters.read_text().replace("oom_kill ", "oom_kill " + "1" * kills))
        child.kill()
        with pytest.raises(blamed):
            build.result()


def test_only_so_many_processes_start():
    error = failure("for n in $(seq 30); do sleep 30 & echo $n; done")
    assert error.words.split()[10:12] == ["11", "build:"]


@pytest.mark.parametrize("folder", ["$TMPDIR", "$OUT"])
def test_the_disk_is_small(folder):
    assert "No space left" in failure(f"head -c 3M /dev/urandom >{folder}/big").words


def test_endless_words_are_cut_and_stopped():
    error = failure("echo first; yes | head -c 5M")
    assert "printed more than 64 KB" in error.problem
    assert error.words.startswith("first")
    assert len(error.words) < 17_000


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("ln -s /bot/x $OUT/bot", "not a plain file"),
        ("mkdir $OUT/bot", "not a plain file"),
        ("touch \"$OUT/$(printf '\\377')\"", "plain name"),
        ("truncate -s 50M $OUT/sparse", "more than 1 MB"),
        ("cd $OUT; touch $(seq 101)", "more than 100 files"),
        ("mkfifo $OUT/bot", "failed"),
    ],
)
def test_only_a_few_plain_files_are_taken_out(text, problem):
    assert problem in failure(text).problem


def test_a_script_sees_none_of_the_hosts_files_and_changes_none(tmp_path):
    (tmp_path / "secret").touch()
    paths = f"{tmp_path}/secret {__file__} /etc/passwd /home /proc/1"
    look = f"for path in {paths}; do test ! -e $path; done"
    touch = "for path in /bot /usr/bin /usr/include /; do test ! -w $path; done"
    assert run(f"{look}; {touch}; echo neither").words == "neither\n"


def test_a_script_has_no_network_and_makes_no_namespace():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        call = f"import socket; socket.create_connection({listener.getsockname()})"
        assert "not permitted" in failure(f'python3 -S -c "{call}"').words
        assert not select.select([listener], [], [], 0)[0]
    assert "unshare failed" in failure("unshare --user true").words


def test_nothing_outlives_a_script():
    run("sleep 29.0625 & sleep 0.05")
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", "29.0625"] not in commands
