import subprocess
import sys
from pathlib import Path


def test_the_scenario_is_fair() -> None:
    signoff = Path(sys.executable).with_name("signoff")
    subprocess.run([signoff, "validate", Path(__file__).parent, "--seeds", "0-3"], check=True)
