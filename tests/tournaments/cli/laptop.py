"""The local commands as a process of their own, on Linux or as if on a Mac or Windows laptop."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[3]
ARENA = "from tournaments.cli import main; main()"

# As sitecustomize, so that it holds in each process that `compare` starts.
WITHOUT_LINUX = """
import os, select, selectors, signal, subprocess, sys, time
import psutil  # it has code of its own for each system

for name in "fcntl", "resource", "termios", "pyseccomp", "django":
    sys.modules[name] = None
for module, names in [
    (select, "poll epoll POLLIN POLLHUP"),
    (signal, "SIGSTOP SIGCONT pidfd_send_signal"),
    (time, "clock_gettime_ns"),
    (os, "pidfd_open memfd_create sched_setaffinity sched_getaffinity getuid geteuid fork killpg"),
    (os, "set_blocking O_NOFOLLOW O_DIRECTORY fstatvfs"),
]:
    for name in names.split():
        delattr(module, name)

def forbid(event, arguments):
    if event == "open" and str(arguments[0]).startswith("/proc"):
        assert "psutil" in sys._getframe(1).f_code.co_filename, arguments[0]
    if event == "subprocess.Popen":
        assert arguments[0] != "/usr/bin/python3"
sys.addaudithook(forbid)
"""


def start(folder, *words, **environment):
    """Its temporary files go to `folder`/tmp."""
    (folder / "tmp").mkdir(exist_ok=True)
    places = {"TMPDIR": folder / "tmp", "XDG_CACHE_HOME": folder, "PYTHONPATH": ROOT, **environment}
    return subprocess.Popen(
        [sys.executable, "-c", ARENA, *map(str, words)],
        cwd=folder,
        env={**os.environ, **{name: str(value) for name, value in places.items()}},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )


def on_laptop(folder, *words, **environment):
    """With none of Linux's own calls, no tool on the PATH, and a Windows code page."""
    (folder / "site").mkdir(exist_ok=True)
    (folder / "site/sitecustomize.py").write_text(WITHOUT_LINUX)
    laptop = {"PATH": folder / "site", "PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}
    laptop["PYTHONPATH"] = os.pathsep.join([str(folder / "site"), str(ROOT)])
    with start(folder, *words, **laptop | environment) as command:
        stdout, stderr = command.communicate(timeout=300)
    assert "Traceback (most recent call last):" not in stderr.splitlines(), stderr
    assert list((folder / "tmp").iterdir()) == []
    return subprocess.CompletedProcess(words, command.returncode, stdout, stderr)
