"""Lessons, which are data files played on the ordinary scenes, and the exact working."""
