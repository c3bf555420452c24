"""The games, the judge, the Table and its journal. Internal: the public surface is the command and HTTP."""
