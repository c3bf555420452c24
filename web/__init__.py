"""The page and the JSON API. It shows views and forwards commands; no rule lives here."""
