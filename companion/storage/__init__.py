"""The journal on disk. docs/storage.md describes its format."""
