"""Bounded memory for unbounded output."""


class Capture:
    """Keeps the first and last bytes of a stream, `keep` in all."""

    def __init__(self, keep: int) -> None:
        self.total = 0
        self._keep = keep
        self._head = bytearray()
        self._tail = bytearray()

    def add(self, data: bytes) -> None:
        self.total += len(data)
        room = self._keep // 2 - len(self._head)
        self._head += data[:room]
        tail_size = self._keep - self._keep // 2
        self._tail += data[max(room, len(data) - tail_size) :]
        del self._tail[: max(0, len(self._tail) - tail_size)]

    def value(self) -> bytes:
        cut = self.total - self._keep
        note = f"\n[... {cut:,} bytes cut ...]\n".encode() if cut > 0 else b""
        return b"".join((self._head, note, self._tail))
