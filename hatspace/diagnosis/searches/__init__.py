"""One search for each kind of finding. `search.py` runs them in turn."""
