"""Chooses how a journal's file is to be read."""

import sqlite3
from pathlib import Path

from companion.storage.connection import FORMAT, format_of
from companion.storage.database import Database
from companion.storage.format_1_journal import Format1
from companion.storage.records import Part
from companion.storage.salvage import Salvage
from companion.storage.source import Damaged, Source


def open_file(path: Path) -> Source:
    """Raises NewerFormat, or OSError if the file may not be read."""
    try:
        return Database(path) if format_of(path) == FORMAT else Format1(path)
    except Damaged as damage:
        return open_damaged(path, str(damage))
    except sqlite3.Error as error:
        # SQLite cannot always read a log on a disk that it cannot write to.
        return open_damaged(path, f"could not be opened ({error})")


def open_damaged(path: Path, damage: str, last: Part | None = None) -> Source:
    salvage = Salvage(path, damage, last)
    return salvage if salvage.has_lines or last else Format1(path, damage)
