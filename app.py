"""`python app.py ARGS` is the `hatspace` command.

Imported, it offers the Dash `app`, and the `server` that an ASGI host runs.
"""

import os
from pathlib import Path

if __name__ == "__main__":
    from hatspace.cli import main

    main()
else:
    from hatspace.lessons.library import read_folder
    from hatspace.web.server import create_server

    folder = os.environ.get("HATSPACE_LESSONS")
    server = create_server(
        prefix=os.environ.get("HATSPACE_PREFIX", "/"),
        allow_hosts=os.environ.get("HATSPACE_ALLOW_HOSTS", "").split(),
        lessons=read_folder(Path(folder)) if folder else None,
    )
    app = server.state.dash
