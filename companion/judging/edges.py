"""What the wires report."""

from enum import IntFlag
from typing import NamedTuple

BUTTONS = range(1, 11)


class Mark(IntFlag):
    """What else is known about an edge. A trace keeps these, so that it replays as the table saw it."""

    NONE = 0
    LOST = 1  # the kernel's queue overflowed before this edge
    SKIPPED = 2  # the edge before this one had its stamp overwritten by a bounce
    LEVEL = 4  # not an edge at all: the line was found at this level
    FRESH = 8  # the table had closed the contest before this edge


class Edge(NamedTuple):
    at: int
    button: int
    closed: bool
    marks: Mark = Mark.NONE
    # The kernel's running number across all lines, or 0 where there is none.
    sequence: int = 0


class Press(NamedTuple):
    at: int
    button: int
    bounce: int = 0
    # Its true first contact may have been earlier than `at`.
    blurred: bool = False
