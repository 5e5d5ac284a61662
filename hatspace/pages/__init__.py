"""The Dash app: its layout and callbacks. It knows nothing of the server that carries it."""
