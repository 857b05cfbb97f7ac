"""Messages between the harness and the command server: two lengths, JSON fields, raw bytes."""

import json
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

LENGTHS = struct.Struct("!IQ")


class Message(NamedTuple):
    fields: dict[str, Any]
    body: bytes = b""

    def head(self) -> bytes:
        """What goes before the body, which is sent apart to save copying it."""
        fields = json.dumps(self.fields).encode()
        return LENGTHS.pack(len(fields), len(self.body)) + fields


def read_message(read: Callable[[int], bytes]) -> Message:
    """Read one message, or raise EOFError."""
    fields_length, body_length = LENGTHS.unpack(read_exactly(read, LENGTHS.size))
    return Message(json.loads(read_exactly(read, fields_length)), read_exactly(read, body_length))


def read_exactly(read: Callable[[int], bytes], length: int) -> bytes:
    chunks = []
    while length:
        chunk = read(min(length, 1 << 20))
        if not chunk:
            raise EOFError
        chunks.append(chunk)
        length -= len(chunk)
    return b"".join(chunks)
