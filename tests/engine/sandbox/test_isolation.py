"""What a bot can see and touch."""

import select
import socket
from pathlib import Path

import pytest

from engine.sandbox import Sandbox
from engine.sandbox.filesystem import TMP_MB, system_mounts

from .running import program, read, run


def test_a_bot_reads_its_own_files():
    files = {"données/a b.txt": b"banana"}
    assert run("print(open('données/a b.txt').read())", files) == ["banana"]


def test_a_bot_cannot_read_outside(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("key")
    paths = [str(secret), __file__, "/etc/passwd", "/proc/self/environ", "/sys", "/home"]
    assert set(run(f"for path in {paths}: attempt(lambda: os.stat(path))")) == {"ENOENT"}


def test_a_bot_has_only_the_tools_and_devices_that_it_needs():
    seen = run("print(*sorted(os.listdir('/usr/bin')), *sorted(os.listdir('/dev')))")
    assert seen == ["prlimit", "python3", "sh", "null", "random", "urandom"]


def test_a_hidden_folder_is_empty_even_inside_a_system_folder():
    [module] = run("import email; print(os.path.dirname(email.__file__))")
    hidden = [Path(module), Path(module, "mime"), Path("/usr/lib/no such folder")]
    source = f"print(os.listdir({module!r})); attempt(lambda: open({module!r} + '/x', 'w'))"
    assert run(source, launcher=Sandbox(hidden)) == ["[]", "EROFS"]


def test_a_hidden_folder_inside_a_private_one_is_covered_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.sandbox.filesystem.LIBRARIES", [tmp_path])
    data = tmp_path / "private" / "data"
    data.mkdir(parents=True)
    tmp_path.chmod(0o755)
    data.parent.chmod(0o700)
    mounts = list(system_mounts([], [data]))
    assert mounts[mounts.index("--tmpfs") + 1] == str(data.parent)


def test_a_bot_cannot_write_outside_its_tmp(tmp_path):
    paths = ["main.py", "/bot/new", "/new", "/dev/new", "/usr/bin/new", "/etc/new"]
    source = f"for path in {paths}: attempt(lambda: open(path, 'a'))"
    assert set(run(source)) == {"EROFS"}

    outside = tmp_path / "planted"
    assert run(f"attempt(lambda: open({str(outside)!r}, 'w'))") == ["ENOENT"]
    assert not outside.exists()


def test_system_libraries_are_read_only():
    assert run("print(os.statvfs('/usr/lib').f_flag & os.ST_RDONLY)") == ["1"]


def test_tmp_is_private_to_one_process():
    first = program("open('/tmp/note', 'w').close(); print('left', flush=True); input()")
    with Sandbox().launch(first, memory_mb=128) as process:
        assert read(process.stdout).split() == ["left"]
        assert run("print(os.listdir('/tmp'), os.listdir('/bot'))") == ["[]", "['main.py']"]


def test_tmp_is_small():
    source = f"attempt(lambda: open('/tmp/big', 'wb').write(bytes({TMP_MB + 1} << 20)))"
    assert run(source) == ["ENOSPC"]


def test_a_bot_inherits_no_environment_and_no_open_files(monkeypatch):
    monkeypatch.setenv("SECRET_KEY", "key")
    source = """
        given = {"LC_CTYPE", "PYTHONPATH", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"}
        print(set(os.environ) - given - {"ARENA_REFEREE"})
        print(sum(libc.fcntl(descriptor, 1) != -1 for descriptor in range(1024)))
    """
    assert run(source) == ["set()", "3"]


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_bot_cannot_reach_the_network(kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        source = f"""
            import socket
            def call():
                with socket.socket(type=socket.{kind}) as line:
                    line.connect({listener.getsockname()})
                    line.send(b"hello")
            attempt(call)
        """
        assert run(source) == ["EPERM"]
        assert not select.select([listener], [], [], 0)[0]


def test_a_bot_is_unprivileged_and_in_namespaces_of_its_own():
    with Sandbox().launch(program("input()"), memory_mb=128) as process:
        inside = Path(f"/proc/{process.pid}")
        status = dict(line.split(":", 1) for line in (inside / "status").read_text().splitlines())
        assert "0" not in (status["Uid"] + status["Gid"]).split()
        assert int(status["CapEff"], 16) == 0
        assert int(status["NoNewPrivs"]) == 1
        assert int((inside / "oom_score_adj").read_text()) == 1000
        for name in ("ipc", "mnt", "net", "pid", "user", "uts"):
            assert (inside / "ns" / name).readlink() != Path("/proc/self/ns", name).readlink()
