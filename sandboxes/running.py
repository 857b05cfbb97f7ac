"""A started sandbox, whichever launcher started it."""

from signoff.sandboxes import cpus
from signoff.sandboxes.config import MIB, SandboxConfig
from signoff.sandboxes.connection import Connection
from signoff.sandboxes.launchers import Launcher


class RunningSandbox:
    """Making one and closing one both block."""

    def __init__(self, launcher: Launcher, config: SandboxConfig) -> None:
        self.launcher_name = launcher.name
        self.box = launcher.launch(config)
        self.connection = Connection(self.box)
        try:
            processes = None if self.box.limits_processes else config.processes
            set_up = {"action": "set_up", "memory": config.memory_mb * MIB, "processes": processes}
            # Under Docker Desktop these are a virtual machine's CPUs, so the server is asked.
            self.machine_cpus: list[int] = self.connection.ask(set_up).fields["cpus"]
            self.pin(cpus.any_cpus(self.machine_cpus, config.cpus))
        except BaseException:
            self.close()
            raise

    def pin(self, cpu_ids: list[int]) -> None:
        """Requests are served in order, so this holds from the next command on."""
        self.connection.submit({"action": "pin", "cpus": cpu_ids})

    def close(self) -> None:
        self.connection.close()
