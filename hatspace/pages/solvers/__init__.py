"""Solvers: which method to use, and when each breaks."""
