"""A bot's standard error, kept within a cap."""

HEAD_BYTES = 16 * 1024
TAIL_BYTES = 48 * 1024


class Log:
    """Keeps the start and the end of what is written, where most causes of trouble show."""

    def __init__(self) -> None:
        self.written = 0
        self._kept = bytearray()

    def write(self, data: bytes) -> None:
        self.written += len(data)
        self._kept += data
        if len(self._kept) > HEAD_BYTES + TAIL_BYTES:
            del self._kept[HEAD_BYTES:-TAIL_BYTES]

    def extend(self, other: "Log") -> None:
        """Go on with all that was written to another log."""
        self.write(bytes(other._kept))
        self.written += other.written - len(other._kept)

    def end(self, size: int) -> str:
        """The last `size` bytes, as text."""
        return storable(self._kept[len(self._kept) - min(size, TAIL_BYTES, len(self._kept)) :])

    def text(self) -> str:
        left_out = self.written - len(self._kept)
        if not left_out:
            return storable(self._kept)
        head, tail = storable(self._kept[:HEAD_BYTES]), storable(self._kept[HEAD_BYTES:])
        return f"{head}\n[{left_out:,} bytes left out]\n{tail}"


def storable(data: bytes | bytearray) -> str:
    # PostgreSQL cannot store a NUL in text.
    return data.decode(errors="replace").replace("\0", "\N{REPLACEMENT CHARACTER}")
