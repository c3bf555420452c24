"""The `rat-referee` command: the only code that knows all three packages."""

from companion.cli.commands import main

__all__ = ["main"]
