"""The baseline: a stock Dash page whose callback returns two whole figures.

It does Hatspace's sums for each move, then returns the figures that Hatspace drew for that move.
They are ready-made dicts, so building figures costs it nothing.
"""

import json
import sys
from pathlib import Path

from dash import Dash, Input, Output, dcc, html

recording = json.loads(Path(sys.argv[1]).read_text())
app = Dash(__name__)
# As many pixels as Hatspace draws during a drag. Plotly's default is four times that.
config = {"plotGlPixelRatio": 1} if "actions" in recording else {}
graphs = [
    dcc.Graph(f"graph-{at}", figure=figure, config=config)
    for at, figure in enumerate(recording["figures"][0])
]
app.layout = html.Div([*graphs, dcc.Store("move")], style={"display": "flex"})

if "actions" in recording:
    from hatspace.pages.explore.frames import answer_drag
    from hatspace.scenes.scene import scene_from
    from hatspace.scenes.store import Store
    from hatspace.scenes.study import Study

    study = Study(scene_from(recording["scene"]), Store())

    @app.callback(
        Output("graph-0", "figure"),
        Output("graph-1", "figure"),
        Input("move", "data"),
        prevent_initial_call=True,
    )
    def follow(move):
        answer_drag(study, {"action": recording["actions"][move]})
        return recording["figures"][move]


if __name__ == "__main__":
    import logging

    from werkzeug.serving import make_server

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, app.server, threaded=True)
    print(f"http://127.0.0.1:{server.port}/", flush=True)
    server.serve_forever()
