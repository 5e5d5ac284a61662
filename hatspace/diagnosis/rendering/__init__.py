"""The report as text, tables, charts, HTML and data frames."""
