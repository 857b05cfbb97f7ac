"""Runs a command on a terminal of its own: `terminal ROWS COLUMNS COMMAND...`."""

import os
import pty
import sys

if __name__ == "__main__":
    rows, columns, *command = sys.argv[1:]
    resize = 'stty rows "$1" columns "$2"; shift 2; exec "$@"'
    code = os.waitstatus_to_exitcode(pty.spawn(["sh", "-c", resize, "sh", rows, columns, *command]))
    sys.exit(code if code >= 0 else 128 - code)
