"""The real settings, on a throwaway data folder. TEST_DATABASE=postgresql swaps the engine."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from tournaments.configuration.data_folder import DataFolder

ON_POSTGRESQL = os.environ.get("TEST_DATABASE") == "postgresql"

# A developer's own arena must never be touched.
for name in [name for name in os.environ if name.startswith("ARENA_")]:
    del os.environ[name]
os.environ.pop("REDIS_URL", None)
os.environ["DATABASE_URL"] = "postgresql:///arena" if ON_POSTGRESQL else ""
os.environ["ARENA_DATA"] = tempfile.mkdtemp(prefix="arena-tests-")
atexit.register(shutil.rmtree, os.environ["ARENA_DATA"], ignore_errors=True)
DataFolder.from_environment().prepare()
if "TEST_RUN_FOLDER" not in os.environ:  # pytest's other processes inherit it
    os.environ["TEST_RUN_FOLDER"] = tempfile.mkdtemp(prefix="arena-test-run-")
    atexit.register(shutil.rmtree, os.environ["TEST_RUN_FOLDER"], ignore_errors=True)
# Rust's libraries take half a minute to compile, so all of pytest's processes share them.
BUILD_CACHE = Path(os.environ["TEST_RUN_FOLDER"], "cache")
BUILD_CACHE.mkdir(exist_ok=True)
Path(os.environ["ARENA_DATA"], "cache").symlink_to(BUILD_CACHE)

from tournaments.settings import *  # noqa: E402, F403
from tournaments.settings import DATA_FOLDER, DATABASES  # noqa: E402

if not ON_POSTGRESQL:
    # A file, not memory, so that threads contend for it as processes do.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER.path / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
