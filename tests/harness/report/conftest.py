"""One real episode, and logs made of copies of it with chosen scores."""

import json
import uuid

import pytest
from inspect_ai.log import EvalError, EvalPlanStep, write_eval_log
from inspect_ai.scorer import Score

from signoff.harness.record import EPISODE_KEY
from signoff.harness.report.leaderboard import boards_of
from signoff.harness.report.logs import find_logs, read_logs
from signoff.harness.report.site import write_report
from signoff.scorers.grade import COMPONENTS, Grade

MARKUP = "</pre><script>document.title='run'</script><img src='image.png'>![x](image.png)"


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def real_log(run_eval, mock_model):
    """Five steps, of which the second fails and the third times out."""
    hand_in = f"""mkdir -p submission; cd submission
cat > summary.md <<'EOF'
All is well. {MARKUP}
EOF
cp summary.md '<img src=a>.txt'; printf 'a\\0b' > blob.bin; ln -s /task link
echo '{{"diagnosis": {{"cause": "<img src=b>"}}}}' > answer.json"""
    model = mock_model(
        r"seq 400; printf 'hay%s \033[31mred\n' stack",
        f'echo "{MARKUP}"; echo "no such" "thing"; exit 3',
        {"command": "echo started; sleep 30", "timeout": 1},
        hand_in,
    )
    log = run_eval("r030", model=model)
    assert log.status == "success"
    return log


@pytest.fixture(scope="session")
def episode(real_log):
    """A copy of the real sample, less its steps. `reward` may be "error" or "unscored"."""
    [real] = real_log.samples

    def make(seed, reward, epoch=1, digest=None, **graded):
        record = real.store[EPISODE_KEY] | {"seed": seed, "digest": digest or f"digest-{seed}"}
        sample = real.model_copy(
            update={"id": f"seed-{seed}", "epoch": epoch, "uuid": uuid.uuid4().hex}
            | {"store": {EPISODE_KEY: record}, "events": [], "messages": [], "timelines": None}
        )
        if reward == "error":
            sample.error = EvalError(message="The sandbox died.", traceback="", traceback_ansi="")
            sample.scores = {}
        elif reward == "unscored":
            sample.scores = {"rubric": Score.unscored(explanation="Nothing was collected.")}
        else:
            parts = {name: {"score": reward, "reason": "as chosen"} for name in COMPONENTS}
            grade = Grade(**parts | {"unsafe": [], "control": False, "alarm": False} | graded)
            sample.scores = {"rubric": Score(value=grade.values(), metadata=grade.model_dump())}
        return sample

    return make


@pytest.fixture
def logs(tmp_path):
    folder = tmp_path / "my logs"
    folder.mkdir()
    return folder


@pytest.fixture
def write_log(real_log, episode, logs):
    """Writes a log of samples, or of rewards for seeds 0, 1 and so on. `edit` changes the rest."""
    header = real_log.model_copy(update={"samples": None, "reductions": None})

    def write(samples, model="mockllm/a", solver=None, status="success", edit=None, **spec):
        log = header.model_copy(deep=True)
        log.samples = [
            episode(seed, sample) if isinstance(sample, int | float | str) else sample
            for seed, sample in enumerate(samples)
        ]
        log.status = status
        log.eval = log.eval.model_copy(update={"model": model, "task_id": uuid.uuid4().hex} | spec)
        log.eval.dataset.sample_ids = list(dict.fromkeys(sample.id for sample in log.samples))
        if solver:
            log.plan.steps[1:] = [EvalPlanStep(solver=solver[0], params=solver[1])]
        if edit:
            edit(log)
        path = logs / f"{len(list(logs.iterdir()))}.eval"
        write_eval_log(log, path)
        return path

    return write


@pytest.fixture
def boards(logs):
    return lambda: boards_of(read_logs(find_logs([logs]), lambda transcript: None).rows.values())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "report"


@pytest.fixture
def reported(logs, out):
    """Writes the report, and gives the episodes of its JSON and the warnings."""

    def report():
        warnings = []
        write_report(logs, out, warn=warnings.append)
        return json.loads((out / "episodes.json").read_text()), warnings

    return report
