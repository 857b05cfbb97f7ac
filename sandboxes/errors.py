"""The failures of the sandbox itself, as opposed to those of a command."""


class SandboxError(RuntimeError):
    """The sandbox could not start, or has died.

    Inspect shows its own sandbox errors to the model and carries on. It does not know this one,
    so the sample fails and can be retried.
    """


class LauncherUnavailableError(SandboxError):
    """A launcher cannot be used on this machine."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem, fix)
        self.problem = problem
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.problem} {self.fix}"
