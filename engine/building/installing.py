"""Installs the Python packages that ARENA_PACKAGES names, for the sandbox's own Python."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from engine.sandbox import HostError, host
from engine.sandbox.filesystem import bubblewrap_can_read
from engine.sandbox.packages import NO_PACKAGES, SETTING, Package, Packages

from .stores import users_cache_folder

if TYPE_CHECKING:
    from engine.sandbox import Sandbox

# Root starts a sandbox as nobody, who cannot enter root's own folders.
ROOTS_HOME = Path("/var/cache/monkey-arena/packages")
REQUIREMENT = re.compile(r"([a-z0-9][\w.-]*)(\[[\w,.-]+\])?(,?(==|[<>]=?|[!~]=)[\w.*+!]+)*", re.A)
# With wheels only, none of a package's code runs outside the sandbox.
PIP_OPTIONS = ["--only-binary=:all:", "--no-input", "--quiet", "--disable-pip-version-check"]

Announce = Callable[[str], None]


def read_requirements(text: str) -> tuple[str, ...]:
    """The packages in the setting's text. A ValueError ends the sentence "ARENA_PACKAGES …"."""
    joined = re.sub(r"\s*([<>=!~]+)\s*", r"\1", text.lower())
    found = re.findall(r"(?:\[[^]]*\]|,(?=[<>=!~])|[^\s,])+", joined)
    for each in found:
        if not REQUIREMENT.fullmatch(each) or each.endswith((".whl", ".zip", ".tar.gz", ".txt")):
            raise ValueError("may have only names and versions, as in 'onnxruntime scipy<2'")
    return tuple(sorted(set(found)))


def users_sandbox(announce: Announce = lambda _: None) -> "Sandbox":
    """The sandbox on an author's Linux machine, with the packages that they have set.

    Raises SandboxError if there is none, and HostError if the packages cannot be had.
    """
    from engine.sandbox import Sandbox

    Sandbox().check()
    try:
        requirements = read_requirements(os.environ.get(SETTING, ""))
    except ValueError as error:
        raise HostError(f"{SETTING} {error}.") from None
    return Sandbox(packages=installed(requirements, users_cache_folder() / "packages", announce))


def installed(requirements: Sequence[str], home: Path, announce: Announce) -> Packages:
    """The packages, from a folder in `home` that the first call fills. Raises HostError."""
    if not requirements:
        return NO_PACKAGES
    python = host.find_tool("python3")
    key = hashlib.sha256(repr([requirements, python.resolve(), platform.machine()]).encode())
    try:
        folder = _usable(home.absolute()) / key.hexdigest()[:16]
        if not folder.is_dir():
            with FileLock(folder.with_suffix(".lock")):
                if not folder.is_dir():
                    announce(f"Installing {', '.join(requirements)} for bots, this once")
                    _install(requirements, python, folder)
    except OSError as error:
        raise HostError(f"Cannot keep {SETTING} in {error.filename}: {error.strerror}.") from error
    return Packages(folder, _described(requirements, folder))


def _usable(home: Path) -> Path:
    _make_folder(home)
    if bubblewrap_can_read(home):
        return home
    _make_folder(ROOTS_HOME)
    return ROOTS_HOME


def _make_folder(folder: Path) -> None:
    """Make it and its missing parents, readable by all whatever the umask."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(exist_ok=True)
            each.chmod(0o755)


def _install(requirements: Sequence[str], python: Path, folder: Path) -> None:
    """The folder appears only once it is whole."""
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    pip = [sys.executable, "-P", "-m", "pip", "--python", str(python), "install", *PIP_OPTIONS]
    done = subprocess.run(
        [*pip, "--target", str(draft), *requirements],
        capture_output=True,
        text=True,
        errors="replace",
        umask=0o022,
    )
    if done.returncode:
        lines = done.stderr.strip().splitlines()
        errors = [line.removeprefix("ERROR: ") for line in lines if line.startswith("ERROR: ")]
        cause = " ".join((errors or lines)[-1:]).rstrip(".")
        raise HostError(
            f"{SETTING} could not be installed: {cause}. Check the names, that each has a wheel "
            f"for {python.resolve().name} on {platform.machine()}, and that pip can download here."
        )
    draft.rename(folder)


def _described(requirements: Sequence[str], folder: Path) -> dict[str, Package]:
    wanted = {_normal(re.split(r"[^\w.-]", each)[0]) for each in requirements}
    found = sorted(distributions(path=[str(folder)]), key=lambda each: _normal(each.name))
    return {
        name: Package(each.version, _modules(each))
        for each in found
        if (name := _normal(each.name)) in wanted
    }


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _modules(distribution: Distribution) -> list[str]:
    code = [file for file in distribution.files or () if file.suffix in (".py", ".so")]
    tops = {file.parts[0].partition(".")[0] for file in code}
    return sorted(filter(str.isidentifier, tops)) or [distribution.name.replace("-", "_")]
