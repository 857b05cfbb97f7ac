"""An episode on Inspect's own Docker provider, through compose.yaml."""

from pathlib import Path

import yaml
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.solver import solver
from inspect_ai.util import sandbox

from signoff.sandboxes import episode, guest, image
from signoff.sandboxes.config import MIB, SandboxConfig
from signoff.sandboxes.container import _host_config

COMPOSE = Path(image.__file__).with_name("compose.yaml")


def test_the_compose_file_has_the_default_limits():
    service, config = yaml.safe_load(COMPOSE.read_text())["services"]["default"], SandboxConfig()
    able = dict.fromkeys(("CpuCfsQuota", "PidsLimit", "MemoryLimit"), True) | {"NCPU": 64}
    assert service["image"] == f"{image.REPOSITORY}:{image.COMPOSE_TAG}"
    assert service["command"] == guest.command("server")
    assert (service["cpus"], service["pids_limit"]) == (config.cpus, config.processes)
    assert service["mem_limit"] == f"{_host_config(config, able)['mem_limit'] // MIB}m"
    sizes = {mount.split(":")[0]: mount for mount in service["tmpfs"]}
    sizes["/dev/shm"] = f"size={service['shm_size']}"
    for folder, size in config.writable_folders().items():
        assert f"size={size // MIB}m" in sizes[folder]


def test_an_episode_behaves_as_on_our_provider(docker_engine, sh, count_processes, tmp_path):
    image.tag_for_compose()
    (tmp_path / "task").mkdir()
    (tmp_path / "task" / "file").write_text("text")

    @solver
    def checks():
        async def solve(state, generate):
            box = sandbox()
            await episode.require_isolation(box)
            await episode.claim_cpus(box, 1)
            await episode.place_task(box, tmp_path / "task")
            result = await sh(box, "cat /task/file; id -u; nproc; touch /task/new 2>/dev/null")
            assert (result.exit_code, result.output) == (1, "text1001\n1\n")
            result = await sh(box, "echo started; setsid sleep 100 & sleep 100", timeout=1)
            assert (result.exit_code, result.output) == (124, "started\n")
            await sh(box, "sleep 100 &")
            assert await count_processes(box, "sleep") == 1
            await episode.stop_processes(box)
            assert await count_processes(box, "sleep") == 0
            facts = await episode.describe(box)
            assert (facts.launcher, facts.cpus) == ("stock", 1)
            await episode.release_cpus(box)
            return state

        return solve

    task = Task([Sample("")], solver=checks(), sandbox=("docker", str(COMPOSE)))
    (log,) = eval(task, log_dir=str(tmp_path / "logs"), display="none")
    assert log.status == "success", log.error.traceback
