"""Where the style sheets, fonts and scripts are."""

from importlib.resources import files
from pathlib import Path

_PACKAGE = Path(__file__).parent
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
"""Inside the package once it is installed, and beside it in a clone."""
PLOTLY_JS = files("plotly") / "package_data" / "plotly.min.js"
