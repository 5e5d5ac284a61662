"""`python app.py ARGS` is the `hatspace` command.

Imported, it offers the Dash `app`, and the `server` that an ASGI host runs.
"""

import os

if __name__ == "__main__":
    from hatspace.cli import main

    main()
else:
    from hatspace.web.server import create_server

    server = create_server(
        prefix=os.environ.get("HATSPACE_PREFIX", "/"),
        allow_hosts=os.environ.get("HATSPACE_ALLOW_HOSTS", "").split(),
    )
    app = server.state.dash
