"""Explore and Lessons: the two linked scenes, and the panels under them."""
