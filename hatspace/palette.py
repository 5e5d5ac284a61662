"""Each object's one colour, for scenes, formulas, numbers and charts.

The hues are those that Okabe and Ito chose for colour-blind readers, darkened to work as text.
"""

Palette = dict[str, str]

LIGHT: Palette = {
    "y": "#1b2430",
    "fit": "#0b66b8",
    "residual": "#c7480a",
    "column": "#00785a",
    "guess": "#9c3f97",
    "plane": "#19a67d",
    "ruling": "#9fd0bf",
    "fit-ruling": "#8fb7de",
    "axis": "#9aa3af",
    "grid": "#e9ecf0",
    "muted": "#5b6675",
    "text": "#1b2430",
    "paper": "#ffffff",
    "page": "#f3f5f7",
    "line": "#e0e4e9",
    "edge": "#c9cfd8",
    "wash": "#eaf2fb",
    "warn-wash": "#fff3d6",
    "good": "#00785a",
    "warn": "#8f5b00",
    "bad": "#bd2b1b",
}
DARK: Palette = {
    "y": "#f1f4f8",
    "fit": "#62b0f5",
    "residual": "#ff9550",
    "column": "#3fd0a0",
    "guess": "#e594de",
    "plane": "#3fd0a0",
    "ruling": "#2d6354",
    "fit-ruling": "#38658e",
    "axis": "#687486",
    "grid": "#262f3c",
    "muted": "#a2adbc",
    "text": "#e8ecf2",
    "paper": "#161c26",
    "page": "#0e131b",
    "line": "#283140",
    "edge": "#414c5e",
    "wash": "#1d2c40",
    "warn-wash": "#3b3116",
    "good": "#3fd0a0",
    "warn": "#f0bd55",
    "bad": "#ff8a7a",
}
CLEAR: Palette = {**LIGHT, "paper": "rgba(0,0,0,0)"}
"""For a graph with nothing in it yet, in either theme."""
THEMES = {"light": LIGHT, "dark": DARK}
INKS = ("y", "fit", "residual", "column", "guess", "muted")


def theme_css(selector: str, theme: str) -> str:
    """A CSS rule that sets each colour as a variable."""
    variables = "".join(f"--{name}:{value};" for name, value in THEMES[theme].items())
    return f"{selector}{{color-scheme:{theme};{variables}}}"
