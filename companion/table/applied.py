"""Which commands have been applied, so that one that is sent again is not."""


class AppliedCommands:
    """A set of digests, kept as one run of bytes. A real set would take 4 MB over a long evening."""

    def __init__(self) -> None:
        self._digests = bytearray()

    def __contains__(self, digest: str | None) -> bool:
        return digest is not None and bytes.fromhex(digest) in self._digests

    def add(self, digest: str) -> None:
        self._digests += bytes.fromhex(digest)
