"""Runs strangers' programs: bubblewrap, a seccomp filter and resource limits."""

from engine.sandbox.bubblewrap import Sandbox
from engine.sandbox.errors import HostError, SandboxError
from engine.sandbox.process import Activity, Launcher, Process

__all__ = ["Activity", "HostError", "Launcher", "Process", "Sandbox", "SandboxError"]
