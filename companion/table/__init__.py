"""The Table: commands in, one at a time; journal entries and views out."""
