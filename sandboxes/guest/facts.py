"""Prints the CPUs and package versions that a command finds here, as JSON."""

import json
import os
import sysconfig
from pathlib import Path

if __name__ == "__main__":
    records = sorted(Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    packages = dict(record.stem.split("-", 1) for record in records)
    print(json.dumps({"cpus": sorted(os.sched_getaffinity(0)), "packages": packages}))
