"""The server: HTTP routes, the socket that carries drags, and starting and stopping."""
