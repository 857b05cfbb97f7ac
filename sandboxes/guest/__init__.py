"""The code that runs inside a sandbox, where it is installed as `_sandbox`.

It imports only the standard library and itself, and little of that, since every sandbox waits
for it to start.
"""

PACKAGE = "_sandbox"
PYTHON = "/opt/venv/bin/python"
UID = 1001
USER = "agent"
WORKSPACE = "/workspace"


def command(module: str) -> list[str]:
    """Runs a module of this package, unmoved by anything that an agent can write."""
    return [PYTHON, "-I", "-m", f"{PACKAGE}.{module}"]
