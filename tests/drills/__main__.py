"""The fault drill: `python -m tests.drills [--matches N]`. docs/fault-drill.md describes it."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DISK_MB = 400


def main():
    parser = argparse.ArgumentParser(prog="./run drill", description="Break an arena as it plays.")
    parser.add_argument("--matches", type=int, default=10_000, help="how many, at the least")
    parser.add_argument("--hurry", action="store_true", help="do not wait for leases to run out")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        from tests.drills.drill import run

        return run(options.inside, options.matches, options.hurry)

    folder = Path(tempfile.mkdtemp(prefix="arena-drill-", dir="/tmp"))
    folder.chmod(0o711)  # under root, PostgreSQL runs as nobody
    (folder / "disk").mkdir()
    # A disk that is safe to fill, and a list of processes in which all are the drill's own.
    apart = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--unshare-pid"]
    apart += ["--proc", "/proc", "--size", str(DISK_MB << 20), "--tmpfs", folder / "disk"]
    drill = [sys.executable, "-m", "tests.drills", *sys.argv[1:], "--inside", folder]
    environment = {name: value for name, value in os.environ.items() if "ARENA_" not in name}
    status = subprocess.run([*apart, *drill], env=environment).returncode
    if status:
        print(f"The drill failed. Its logs are in {folder}.")
    else:
        shutil.rmtree(folder)
    return status


sys.exit(main())
