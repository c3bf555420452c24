"""Who gets in: the table code, and the knock for when it is lost."""
