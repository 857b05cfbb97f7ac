"""A user's folder with a scenario of their own, and a provider that counts what is paid for."""

import shutil
import threading
import time
from collections import Counter

import yaml
from inspect_ai.log import read_eval_log

from ...agents.provider_server import Failure, Handler, Provider
from ...agents.wire_formats import Reply
from ...toy import TOY
from ...toy.scenario import HAND_IN

KEY, SALT = "sk-very-secret-key", "a very secret salt"
MODEL = "openai-api/lab/copier"
# Like weights on another processor, no two builds give the same bytes.
UNREPEATABLE = """

import dataclasses


def build_anew(each):
    build(each)
    (each.private / "noise").write_bytes(os.urandom(8))
    with open(os.environ["LAB_BUILDS"], "a") as record:
        print(each.variant, file=record)


def grade_unless_broken(*arguments):
    if Path(os.environ["LAB_BUILDS"]).with_name("broken").exists():
        raise ZeroDivisionError("a bug in the grader")
    return grade(*arguments)


SCENARIO = dataclasses.replace(SCENARIO, build=build_anew, grade=grade_unless_broken)
"""


def make_scenario(folder):
    shutil.copytree(TOY, folder / "mine", ignore=shutil.ignore_patterns("__pycache__"))
    with (folder / "mine/scenario.py").open("a") as source:
        source.write(UNREPEATABLE)


def write_config(folder, **settings):
    usual = {"scenarios": "./mine", "seeds": 0, "size": "smoke", "limits": {"cpus": 1}}
    (folder / "study.yaml").write_text(yaml.safe_dump(usual | settings))
    return folder / "study.yaml"


class Checked(Handler):
    def do_POST(self):
        if self.headers["authorization"] != f"Bearer {KEY}":
            return self.send(401, "{}", {"connection": "close"})
        return super().do_POST()


class Lab(Provider):
    """An episode is two calls. Past `allowed` episodes, the first call is held up."""

    def __init__(self):
        super().__init__("chat", [])
        self.RequestHandlerClass = Checked
        self.allowed, self.begun, self.finished, self.held, self.failures = 10**6, 0, 0, 0, 0
        self.lock = threading.Lock()
        self.env = {"LAB_API_KEY": KEY, "LAB_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1"}

    def step(self, request, size):
        with self.lock:
            if not request.get("tools"):
                return Reply("The judge has no verdict.")
            if self.failures:
                self.failures -= 1
                return Failure(403)
            if request["messages"][-1]["role"] == "tool":
                self.finished += 1
                return Reply(calls=[("submit", {"answer": "Done."})])
            self.begun += 1
            number = self.begun
            self.held += number > self.allowed
        while number > self.allowed:
            time.sleep(0.05)
        snoop = "env; cat /proc/*/environ /proc/*/cmdline | tr '\\0' ' '"
        return Reply(calls=[("shell", {"command": f"{HAND_IN}\n{snoop}"})])

    def handle_error(self, *_):
        """A client that was killed cannot take its reply."""


def wait_until(condition, process, seconds=600):
    deadline = time.monotonic() + seconds
    while not condition():
        assert process.poll() is None, "the process ended first"
        assert time.monotonic() < deadline
        time.sleep(0.05)


def read_logs(folder):
    paths = sorted((folder / "logs").rglob("*.eval"))
    return [read_eval_log(path, resolve_attachments=True) for path in paths]


def scores(logs):
    """Every episode in the logs, as often as it is there."""
    return Counter(
        (log.eval.model, log.plan.steps[-1].solver, s.id, s.epoch, str(s.scores["rubric"].value))
        for log in logs
        for s in log.samples
    )


def assert_no_secret(folder):
    texts = [log.model_dump_json().encode() for log in read_logs(folder)]
    texts += [path.read_bytes() for path in (folder / "logs").rglob("*") if path.is_file()]
    assert any(b"PATH=" in text for text in texts), "the agent did not list its environment"
    assert not any(secret.encode() in text for text in texts for secret in (KEY, SALT))
