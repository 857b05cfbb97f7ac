"""The sandbox's Docker image, built on first use and named for all that goes into it.

`python -m signoff.sandboxes.image [REQUIREMENT...]` builds it under the name in compose.yaml.
"""

import hashlib
import json
import os
import shutil
import sys
import sysconfig
import tempfile
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from docker import APIClient
from docker.errors import NotFound
from docker.types import LogConfig
from filelock import FileLock

from signoff.sandboxes import engine, guest, wheels
from signoff.sandboxes.config import SandboxConfig
from signoff.sandboxes.errors import SandboxError
from signoff.sandboxes.packages import requirements

REPOSITORY = "signoff-sandbox"
COMPOSE_TAG = "compose"
SETTING = "SIGNOFF_BASE_IMAGE"
DOCKERFILE = Path(__file__).with_name("Dockerfile")
GUEST_FILES = sorted(Path(guest.__file__).parent.glob("*.py"))


def ensure_image(api: APIClient, packages: tuple[str, ...]) -> str:
    # The harness's own Python, so that the versions installed beside it exist for the image too.
    base = os.environ.get(SETTING) or f"python:{sysconfig.get_python_version()}-slim"
    recipe = [base, list(map(str, requirements(packages))), wheels.pins(packages)]
    recipe += [path.read_text() for path in (DOCKERFILE, *GUEST_FILES)]
    tag = f"{REPOSITORY}:{hashlib.sha256(json.dumps(recipe).encode()).hexdigest()[:16]}"
    if not _exists(api, tag):
        with FileLock(Path(tempfile.gettempdir(), f"{REPOSITORY}-{os.getuid()}.lock")):
            if not _exists(api, tag):
                _build(api, base, packages, tag)
    return tag


def tag_for_compose(packages: tuple[str, ...] = ()) -> str:
    with closing(engine.find()) as found, closing(engine.connect(found.api_version)) as api:
        image = ensure_image(api, packages)
        engine.retried("name the image", partial(api.tag, image, REPOSITORY, COMPOSE_TAG))
    return f"{REPOSITORY}:{COMPOSE_TAG}"


def _exists(api: APIClient, name: str) -> bool:
    def look() -> bool:
        try:
            return bool(api.inspect_image(name))  # type: ignore[no-untyped-call]
        except NotFound:
            return False

    return engine.retried(f"look for {name}", look)


def _build(api: APIClient, base: str, packages: tuple[str, ...], tag: str) -> None:
    _say(f"Building the sandbox image from {base}. This happens once, and takes a few minutes.")
    if not _exists(api, base):
        purpose = f"pull {base} (set {SETTING} to use another)"
        engine.retried(purpose, lambda: _follow(api.pull(base, stream=True, decode=True), purpose))
    with tempfile.TemporaryDirectory() as folder, engine.explained(f"build on {base}"):
        context = Path(folder)
        wheels.download(packages, _platform(api, base), context / "wheels")
        shutil.copyfile(DOCKERFILE, context / "Dockerfile")
        (context / "guest").mkdir()
        for path in GUEST_FILES:
            shutil.copyfile(path, context / "guest" / path.name)
        events = api.build(folder, tag, buildargs={"BASE_IMAGE": base}, forcerm=True, decode=True)
        _follow(events, "build the sandbox image")


def _platform(api: APIClient, base: str) -> wheels.Platform:
    """Ask the image itself: the engine's processor and the image's Python may not be ours."""
    script = Path(guest.__file__).with_name("whereabouts.py").read_text()
    settings = api.create_host_config(network_mode="none", log_config=LogConfig(type="json-file"))
    probe = api.create_container(base, ["-c", script], entrypoint="python3", host_config=settings)
    try:
        api.start(probe)
        failed, output = api.wait(probe)["StatusCode"], api.logs(probe).decode(errors="replace")
    finally:
        api.remove_container(probe, v=True, force=True)
    if failed:
        raise SandboxError(f"{base} must have Python 3 on glibc. Check {SETTING}.\n{output}")
    return wheels.Platform(**json.loads(output))


def _follow(events: Iterable[dict[str, Any]], purpose: str) -> None:
    """Show each line of a build, and each step of a pull once."""
    shown = set()
    for event in events:
        if "error" in event:
            raise SandboxError(f"Docker could not {purpose}: {event['error']}")
        if line := event.get("stream", "").rstrip():
            _say(line)
        elif (
            "status" in event and (step := f"{event.get('id', '')} {event['status']}") not in shown
        ):
            shown.add(step)
            _say(step.strip())


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        print(tag_for_compose(SandboxConfig(packages=tuple(sys.argv[1:])).packages))
    except (SandboxError, ValueError) as error:
        sys.exit(str(error))
