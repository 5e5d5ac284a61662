"""The Data, Share and Working dialogs."""
