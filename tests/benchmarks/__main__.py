"""Run benchmarks by name, or with no name those of the whole arena. Exits 1 if any misses."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
WHOLE_ARENA = ["throughput", "kaggle", "pages", "deadline", "memory"]
ON_A_DATABASE = ["throughput", "pages", "deadline", "memory", "ladders", "backup", "spaces"]
DATABASES = ["sqlite", "postgresql"]


def benchmark_names():
    programs = (path for path in FOLDER.glob("**/[a-z]*.py") if "__main__" in path.read_text())
    return sorted(".".join(path.relative_to(FOLDER).with_suffix("").parts) for path in programs)


def run(name, database):
    """In a process of its own, as each sets Django up in its own way."""
    print(f"\n== {name}{f' on {database}' if database else ''}", flush=True)
    command = [sys.executable, "-m", f"{__package__}.{name}"]
    return subprocess.run(command, env=os.environ | {"TEST_DATABASE": database}).returncode


def main():
    known = benchmark_names()
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--database", choices=DATABASES, help="by default, each in turn")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"there is no benchmark {min(unknown)}; choose from {', '.join(known)}")
    databases = [options.database] if options.database else DATABASES
    failures = [
        run(name, database)
        for name in options.names or WHOLE_ARENA
        for database in (databases if name in ON_A_DATABASE else [""])
    ]
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main())
