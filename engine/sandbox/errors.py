"""Failures of the host, which are kept apart from the faults of bots."""


class HostError(Exception):
    """The machine failed, not a bot. Nobody is blamed, and the match can be played again."""


class SandboxError(HostError):
    """The sandbox cannot start on this host."""

    def __init__(self, problem: str, cure: str) -> None:
        super().__init__(problem, cure)
        self.problem = problem
        self.cure = cure

    def __str__(self) -> str:
        return f"{self.problem} {self.cure}"
