"""The SQLite journal. docs/storage.md describes its format."""
