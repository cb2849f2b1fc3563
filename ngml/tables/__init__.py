"""Users' tables: the one reader."""
