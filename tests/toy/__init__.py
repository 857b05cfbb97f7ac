"""A scenario for tests of the harness."""

from pathlib import Path

TOY = Path(__file__).parent
TOY_TASK = f"{TOY / 'task.py'}@toy"
