"""Users' tables: one reader for every format, and one `Table` that is read a batch at a time."""
