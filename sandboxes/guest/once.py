"""Serves one request, for sandboxes that have no command server: Inspect's stock provider."""

import base64
import os
import signal
import sys

from . import processes
from .protocol import Message, read_message
from .supervisor import Supervisor


def main() -> None:
    request = read_message(sys.stdin.buffer.read)
    # Survive `pkill python`. Unlike an ignored signal, a handler does not pass to commands.
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    replies: list[Message] = []
    supervisor = Supervisor(replies.append)
    if request.fields["action"] == "stop_all":
        processes.kill_all()
        replies.append(Message({}))
    else:
        supervisor.limits.cpus = set(request.fields["cpus"] or supervisor.limits.cpus)
        supervisor.start(request)
    while not replies:
        supervisor.step()
    print(base64.b64encode(replies[0].head() + replies[0].body).decode(), flush=True)
    _outlive_pipes(supervisor)


def _outlive_pipes(supervisor: Supervisor) -> None:
    """Keep reading for the background jobs, which a closed pipe would kill."""
    if len(supervisor.selector.get_map()) > 1 and os.fork() == 0:
        os.setsid()
        os.closerange(0, 3)
        while len(supervisor.selector.get_map()) > 1:
            supervisor.step()


if __name__ == "__main__":
    main()
