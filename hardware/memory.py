"""Keeps the process small enough for the smallest Pi."""

import ctypes
import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Stop glibc giving threads heaps of their own, each of which keeps the most that it ever held.

    Python runs one thread at a time, so they would gain nothing by them. Call this before any thread starts.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
