"""Diagnose: which columns overlap, whether it matters, and what to do."""
