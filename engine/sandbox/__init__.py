"""Runs strangers' programs: bubblewrap, a seccomp filter and resource limits."""

from typing import TYPE_CHECKING

from engine.sandbox.errors import HostError, SandboxError
from engine.sandbox.process import Activity, Launcher, Process

__all__ = ["Activity", "HostError", "Launcher", "Process", "Sandbox", "SandboxError"]

if TYPE_CHECKING:
    from engine.sandbox.bubblewrap import Sandbox
else:

    def __getattr__(name: str) -> type:
        """The sandbox is imported only when it is asked for, since only Linux can import it."""
        if name != "Sandbox":
            raise AttributeError(name)
        from engine.sandbox.bubblewrap import Sandbox

        return Sandbox
