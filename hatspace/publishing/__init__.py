"""The app as plain files for a static host. Its Python then runs in the visitor's browser."""
