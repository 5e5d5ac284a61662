"""The state that the browser holds, the actions that change it, and the pictures of it."""
