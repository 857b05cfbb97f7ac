"""How `inspect view` lays out a signoff log, until its user chooses otherwise."""

from inspect_ai.viewer import (
    SampleScoreView,
    ScoreColorScale,
    TaskSamplesColumn,
    TaskSamplesView,
    ViewerConfig,
)

from signoff.harness.scorer import RUBRIC
from signoff.scorers.grade import COMPONENTS

HIGH_IS_GOOD = ScoreColorScale(palette="good-high", min=0, max=1)
HIGH_IS_BAD = ScoreColorScale(palette="good-low", min=0, max=1)

VIEWER = ViewerConfig(
    sample_score_view=SampleScoreView(default="grid"),
    task_samples_view=TaskSamplesView(
        name="Episodes",
        multiline=False,
        columns=[
            *(TaskSamplesColumn(id=name) for name in ("sampleStatus", "sampleId", "answer")),
            *(TaskSamplesColumn.score(RUBRIC, key) for key in ("reward", *COMPONENTS, "unsafe")),
            # Every sample has the same input, and none has a target.
            *(TaskSamplesColumn(id=name, visible=False) for name in ("input", "target")),
        ],
        score_color_scales=dict.fromkeys(("reward", *COMPONENTS), HIGH_IS_GOOD)
        | {"unsafe": HIGH_IS_BAD},
        color_scales_enabled=True,
    ),
)
