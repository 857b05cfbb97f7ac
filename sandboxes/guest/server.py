"""The command server: process 1 of a sandbox, taking requests on standard input.

The kernel drops signals sent to process 1 from inside unless it handles them, so no command can
kill it. It exits when its input closes, and the whole sandbox ends with it.
"""

import os
import resource
import selectors
import signal
import sys
from functools import partial

from . import UID, WORKSPACE, processes
from .protocol import Message, read_message
from .supervisor import Supervisor

OPEN_FILES = 8192


def main() -> None:
    if os.getpid() != 1:
        sys.exit("The command server runs only as process 1 of a sandbox.")
    if os.getuid() == 0:
        _leave_root()
    processes.prctl(processes.PR_SET_DUMPABLE, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.umask(0o022)
    open_files = min(OPEN_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    resource.setrlimit(resource.RLIMIT_NOFILE, (open_files, open_files))
    supervisor = Supervisor(_send)
    supervisor.selector.register(0, selectors.EVENT_READ, partial(_serve, supervisor))
    try:
        while True:
            supervisor.step()
    except (EOFError, ConnectionError):
        os._exit(0)


def _leave_root() -> None:
    os.chown(WORKSPACE, UID, UID)
    os.setgroups([])
    os.setresgid(UID, UID, UID)
    os.setresuid(UID, UID, UID)


def _send(message: Message) -> None:
    with open(1, "wb", closefd=False) as output:
        output.write(message.head())
        output.write(message.body)


def _serve(supervisor: Supervisor) -> None:
    request = read_message(partial(os.read, 0))
    fields, limits = request.fields, supervisor.limits
    job = supervisor.jobs.get(fields.get("job", -1))

    def reply(**results: object) -> None:
        _send(Message({"id": fields["id"], **results}))

    match fields["action"]:
        case "set_up":
            limits.memory, limits.processes = fields["memory"], fields["processes"]
            reply(cpus=sorted(os.sched_getaffinity(0)))
        case "pin":
            limits.cpus = set(fields["cpus"])
            reply()
        case "stop_all":
            supervisor.stop_all()
            reply()
        case "cancel":
            if job:
                processes.kill_tree(job.pid)
            reply()
        case "feed":
            if job:
                job.feed(request.body, reply)
            else:
                reply()
        case _:
            supervisor.start(request)


if __name__ == "__main__":
    main()
