"""What each page shows for a scene."""
