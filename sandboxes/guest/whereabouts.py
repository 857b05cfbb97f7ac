"""Prints what decides which wheels suit this Python, as JSON. It stands alone."""

import json
import os
import platform

if __name__ == "__main__":
    glibc = str(os.confstr("CS_GNU_LIBC_VERSION"))
    facts = {
        "python": platform.python_version(),
        "machine": platform.machine(),
        "glibc_minor": int(glibc.split(".")[1]),
    }
    print(json.dumps(facts))
