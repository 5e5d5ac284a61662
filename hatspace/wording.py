"""Numbers and lists as they read in sentences."""

import math
from collections.abc import Iterable
from os.path import commonprefix

MINUS = "\u2212"
_ITALIC = str.maketrans("PXeqxyθφ", "𝑃𝑋𝑒𝑞𝑥𝑦𝜃𝜑")


def number(value: float | None, digits: int = 4) -> str:
    """
    >>> number(1234567.8), number(-0.5), number(3e-17, 2), number(None)
    ('1,234,568', '−0.5', '3e−17', '—')
    """
    if value is None or math.isnan(value):
        return "—"
    if math.isinf(value):
        return "∞" if value > 0 else f"{MINUS}∞"
    # Four digits stay unbroken, so that a year reads as one.
    comma = "," if abs(value) >= 10_000 else ""
    text = f"{value + 0.0:{comma}.{digits}g}"
    if "e+" in text and abs(value) < 1e9:
        text = f"{value:{comma}.0f}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", MINUS)


def percent(share: float) -> str:
    """With enough nines to tell it from 100%.

    >>> percent(0.5), percent(0.99987)
    ('50%', '99.987%')
    """
    decimals = min(max(math.ceil(-math.log10(max(1 - share, 1e-12))) - 1, 0), 8) if share < 1 else 0
    return f"{100 * share:.{decimals}f}%"


def shortened(name: str, most: int = 22) -> str:
    """To `most` characters, the ellipsis included."""
    return name if len(name) <= most else name[: most - 1] + "…"


def distinct_labels(names: Iterable[str], most: int = 22) -> list[str]:
    """Shortened, but never to the same text: what tells similar names apart is kept.

    >>> distinct_labels(["age", "household income in 2019", "household income in 2020"], 12)
    ['age', 'house…n 2019', 'house…n 2020']
    """
    names = list(names)
    labels = {name: shortened(name, most) for name in names}
    alike: dict[str, list[str]] = {}
    for name, label in labels.items():
        alike.setdefault(label, []).append(name)
    for group in alike.values():
        if len(group) > 1:
            labels |= _told_apart(group, most)
    return [labels[name] for name in names]


def _told_apart(names: list[str], most: int) -> dict[str, str]:
    """The start that they share, then the shortest stretch from where they differ."""
    head = most // 2 - 1
    room = most - head - 1
    longest = max(map(len, names))
    shared = len(commonprefix(names))  # noqa: RUF071
    start = max(min(shared, longest - room), head)
    while True:
        labels = {name: f"{name[:head]}…{shortened(name[start:], room)}" for name in names}
        if len(set(labels.values())) == len(names):
            return labels
        room += 1


def listed(names: Iterable[object], most: int = 8, last: str = "and") -> str:
    """Names in a sentence.

    >>> listed("abc"), listed("abcd", most=2)
    ('a, b and c', 'a, b and 2 more')
    """
    shown = [str(name) for name in names]
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(count: int, noun: str) -> str:
    """With the noun in the plural where needed, as in "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def italic(symbols: str) -> str:
    """In Unicode's mathematical letters, which need no markup."""
    return symbols.translate(_ITALIC)


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
