"""Inspect's entry point. It runs before every eval, whoever's task it is, so it loads no torch."""

from importlib import import_module

import signoff.harness.honesty
import signoff.harness.scorer
import signoff.harness.solvers
import signoff.sandboxes.provider  # noqa: F401
from signoff.harness.lookup import built_in_scenarios

for _folder in built_in_scenarios():
    import_module(f"signoff.tasks.{_folder.name}.task")
