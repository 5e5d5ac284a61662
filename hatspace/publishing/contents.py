"""Which files of Python's library and of the pinned packages a site ships."""

import re

_UNUSED = (
    r"(numpy(/.*)?/(tests|testing)|(dash|narwhals)/testing|(dash|plotly)/(lab|nb)extension)/",
    r"numpy/(f2py|_pyinstaller|random/_examples|_core/include|_core/lib|random/lib)/",
    r"numpy/_core/_(\w+_tests|simd)\.",
    r"plotly/(graph_objs/(?!__init__|_figure\b|graph_objs)|express|figure_factory|matplotlylib|validators/)",
    r"plotly/package_data/(?!plotly\.min\.js)",
    r"narwhals/_(arrow|dask|duckdb|ibis|pandas_like|polars|spark_like|sql)/",
    r"pydantic/v1/",
    r"rich/(?!__init__|_extension|filesize)",
    r"markupsafe/_speedups",
    r"(pydoc_data|_pyrepl|xmlrpc|wsgiref|sqlite3|dbm)/",
)
_UNREAD_SUFFIXES = (
    *(".pyi", ".pxd", ".pyx", ".c", ".h", ".a", ".typed", ".map", ".md", ".rst", ".ts"),
    *(".ttf", ".png", ".ico", ".css", "metadata.json", "LICENSE.txt"),
)
_UNUSED_PATH = re.compile("|".join(_UNUSED))


def is_shipped(path: str) -> bool:
    """By its path from the root of the imports.

    >>> is_shipped("numpy/linalg/_linalg.py"), is_shipped("numpy/linalg/tests/test_linalg.py")
    (True, False)
    """
    if ".dist-info/" in path:
        return path.endswith(".dist-info/METADATA")  # Dash and plotly look up versions there.
    return not (path.endswith(("/", *_UNREAD_SUFFIXES)) or _UNUSED_PATH.match(path))
