"""From a table and a choice of columns to a least-squares problem."""
