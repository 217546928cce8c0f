"""What the sandbox needs of its host, and the cure for each thing that may be lacking."""

import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from engine.sandbox.errors import SandboxError

SYSTEM_PATH = "/usr/bin:/bin"
PACKAGES = {
    "bwrap": "bubblewrap",
    "prlimit": "util-linux",
    "python3": "python3",
    "setpriv": "util-linux",
    "sh": "dash",
}
# Each setting, the value at which it forbids user namespaces, and a value that allows them.
NAMESPACE_SETTINGS = [
    ("kernel.unprivileged_userns_clone", "0", "1"),
    ("user.max_user_namespaces", "0", "15000"),
]
APPARMOR_FILE = Path("/etc/apparmor.d/bwrap")
APPARMOR_PROFILE = "abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }"
APPARMOR_CURE = (
    "AppArmor keeps bubblewrap from using user namespaces, as on Ubuntu 24.04. Allow it with: "
    f"echo '{APPARMOR_PROFILE}' "
    f"| sudo tee {APPARMOR_FILE} && sudo apparmor_parser -r {APPARMOR_FILE}"
)
CONTAINER_CURE = (
    "Containers forbid user namespaces by default. Start this one with: "
    "--security-opt seccomp=unconfined --security-opt apparmor=unconfined"
)
GENERAL_CURE = (
    "The host needs Linux 5.14 or later, with user namespaces open to an ordinary user. "
    "As such a user, try: bwrap --unshare-all --ro-bind / / true"
)


def require_linux() -> None:
    if sys.platform != "linux":
        raise SandboxError(
            "The sandbox needs Linux.",
            "Use a Linux machine, a virtual machine, or WSL 2 on Windows.",
        )


def find_tool(name: str, packages: Sequence[str] = ()) -> Path:
    """One of the system's programs. A copy in a home folder would be out of the sandbox's reach."""
    found = shutil.which(name, path=SYSTEM_PATH)
    if found is None:
        raise SandboxError(
            f"The sandbox needs {Path('/usr/bin', name)}, which is missing.",
            f"Install it with: sudo apt-get install {PACKAGES.get(name) or ' '.join(packages)}",
        )
    return Path(found)


def diagnose(complaint: str, root: Path = Path("/")) -> SandboxError:
    """Name the cure for a sandbox that did not start, from bubblewrap's words and the host."""
    words = complaint.strip().rstrip(".") or "it gave no reason"
    return SandboxError(f"The sandbox did not start: {words}.", _cure(complaint, root))


def _cure(complaint: str, root: Path) -> str:
    if "Unknown option" in complaint:
        return "Install bubblewrap 0.8 or later, as in Debian 12 and Ubuntu 24.04."
    if any(words in complaint for words in ("unavailable", "Cannot allocate", "Too many open")):
        return "The host is short of memory, processes or open files. Run fewer workers on it."
    if not re.search("permi|namespace", complaint, re.IGNORECASE):
        return GENERAL_CURE
    for name, forbidding, allowing in NAMESPACE_SETTINGS:
        if _setting(root, name) == forbidding:
            return (
                f"User namespaces are turned off. Turn them on with: sudo sysctl {name}={allowing} "
                "(and put that setting in /etc/sysctl.d/ to keep it)"
            )
    cures = []
    if (root / ".dockerenv").exists() or (root / "run/.containerenv").exists():
        cures.append(CONTAINER_CURE)
    if _setting(root, "kernel.apparmor_restrict_unprivileged_userns") == "1":
        cures.append(APPARMOR_CURE)
    return "\n".join(cures) or GENERAL_CURE


def _setting(root: Path, name: str) -> str | None:
    path = root / "proc/sys" / name.replace(".", "/")
    return path.read_text().strip() if path.exists() else None
