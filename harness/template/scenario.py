from pathlib import Path

from signoff.authoring import Scenario

from .build import build, gates
from .rubric import grade
from .workspace.answer import Answer

SCRIPTED = Path(__file__).parent / "scripted"

SCENARIO = Scenario(
    title="template",
    version=1,
    build=build,
    gates=gates,
    answer=Answer,
    artefacts=("model.json",),
    grade=grade,
    reference=[SCRIPTED / "reference.py"],
    baselines={"trusting": [SCRIPTED / "trusting.py"]},
)
