"""Numbers as people write them: 1.234,50 €, (12), 7%, 1 1/2, 124.1 p."""

import polars as pl

from hatspace.tables.kinds import Kind, first_kind

CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|CNY|JPY|kr\.?|元)"
FLAG = r"[abcdefinprsuz]{1,3}|[EPR]"
"""The letters that statistics offices put after a value, as in 124.1 p for provisional."""

_FOOTNOTE = r" ?(?:[*†‡]+|\((?:[a-zA-Z]{1,2}|est|prov|rev)\.?\)|\[\w{1,2}\])$"
_PARTS = (
    rf"^(?<sign>[+-]?) ?(?<before>{CURRENCY})? ?(?<inner>[+-]?)"
    r"(?:(?:(?<units>\d+)[ -])?(?<above>[1-9]\d?)/(?<below>[1-9]\d{0,2})"
    r"|(?<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)(?<exponent>[eE][+-]?\d+)?)"
    rf"(?: ?(?<symbol>%|{CURRENCY}|°[CF]?)| (?<word>\p{{L}}[\p{{L}}\d/]{{0,7}}))?$"
)
_PLURAL = r"^(year|month|week|day|hour|hr|minute|min|second|sec|lb)s$"
_HALVINGS = [2.0, 4.0, 8.0, 16.0]
_OTHER_PARTS = [3.0, 5.0, 6.0, 7.0, 9.0, 10.0, 12.0, 20.0, 32.0, 64.0, 100.0]
DOUBTFUL_NUMBER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


def read_plain(text: pl.Series) -> pl.DataFrame:
    """Bare float literals, which are most cells and need no taking apart."""
    digits = pl.col("text")
    value = pl.col("value")
    days = pl.col("days")
    has_point = digits.str.contains(".", literal=True)
    kind = first_kind(
        (value.is_nan(), Kind.GAP),
        (value.is_infinite(), Kind.EXCUSE),
        (digits.str.contains(DOUBTFUL_NUMBER), Kind.DOUBTFUL_POINT),
        (has_point, Kind.POINT),
        (digits.str.contains(r"^0\d+$"), Kind.PADDED),
        (days.is_not_null(), Kind.COMPACT),
        *_whole_cases(value),
    )
    found = text.to_frame("text").with_columns(
        value=digits.cast(pl.Float64), days=_compact_days(digits)
    )
    return found.with_columns(kind=kind).select(
        "kind",
        "value",
        plain=True,
        rival=pl.coalesce(days, (1000 * value).round()),
    )


def read_numerals(text: pl.Series) -> pl.DataFrame:
    """A doubtful mark is decimal in `value`, and marks thousands in `rival`."""
    parts = _split(text)
    digits = pl.col("digits")
    above = pl.col("above")
    below = pl.col("below")
    # Halves to sixteenths may be top-heavy. Other such pairs are dates, scores or pressures.
    is_fraction = below.is_in(_HALVINGS) | ((above <= below) & below.is_in(_OTHER_PARTS))
    parts = parts.with_columns(
        by_point=_value(".", ","),
        by_comma=_value(",", "."),
        fraction=pl.when(is_fraction).then(pl.col("units").fill_null(0) + above / below),
    )
    by_point = pl.col("by_point")
    by_comma = pl.col("by_comma")
    has_point = digits.str.contains(".", literal=True)
    has_comma = digits.str.contains(",", literal=True)
    doubtful = by_point != by_comma
    sign = pl.when(pl.col("sign").str.contains("-", literal=True)).then(-1).otherwise(1)
    word = pl.col("word").str.replace(_PLURAL, "${1}")
    size = pl.coalesce("fraction", pl.min_horizontal(by_point, by_comma))
    return parts.select(
        kind=first_kind(
            (size == 0, Kind.ZERO),
            (is_fraction, Kind.FRACTION),
            (doubtful & has_point, Kind.DOUBTFUL_POINT),
            (doubtful, Kind.DOUBTFUL_COMMA),
            (by_point.is_not_null() & has_point, Kind.POINT),
            (by_comma.is_not_null() & has_comma, Kind.COMMA),
            (by_point.is_not_null() & has_comma, Kind.COMMA_GROUPS),
            (by_comma.is_not_null() & has_point, Kind.POINT_GROUPS),
            *_whole_cases(sign * by_point),
        ),
        value=sign * size,
        rival=sign * pl.max_horizontal(by_point, by_comma),
        unit=pl.when(size != 0).then(pl.coalesce(word, "before", "symbol")),
    )


def _whole_cases(value: pl.Expr) -> list[tuple[pl.Expr, Kind]]:
    return [
        (value == 0, Kind.ZERO),
        (value < 0, Kind.NEGATIVE),
        (value < 10, Kind.DIGIT),
        (value >= 10, Kind.WHOLE),
    ]


def _compact_days(digits: pl.Expr) -> pl.Expr:
    likely = pl.when(digits.str.contains(r"^(?:19|20)\d{6}$")).then(digits)
    return likely.str.to_date("%Y%m%d", strict=False).cast(pl.Float64)


def _value(mark: str, grouping: str) -> pl.Expr:
    """Null unless the digits are well formed for this decimal mark."""
    groups = f"[{grouping}' ]"
    whole = rf"\d*|[1-9]\d{{0,2}}(?:{groups}\d{{2,3}})*{groups}\d{{3}}"
    digits = pl.col("digits")
    exponent = pl.col("exponent")
    # Nobody groups thousands before an exponent.
    well_formed = digits.str.contains(rf"^(?:{whole})(?:[{mark}]\d*)?$") & (
        exponent.is_null() | ~digits.str.contains(groups)
    )
    bare = digits.str.replace_all(groups, "").str.replace(",", ".") + exponent.fill_null("")
    value = bare.cast(pl.Float64, strict=False)
    return pl.when(well_formed & value.is_finite()).then(value)


def _split(text: pl.Series) -> pl.DataFrame:
    tidy = (
        text.str.replace(r"(\d)([¼-¾⅐-⅞])", "${1} ${2}")
        .str.replace(r"([\d ])[¹²³⁰-⁹]+$", "${1}*")
        .str.normalize("NFKC")
        .str.replace_many(["\u2212", "\u2013", "\u2019", "\u2044"], ["-", "-", "'", "/"])
        .str.replace(_FOOTNOTE, "")
        .str.replace(rf"([.,]\d+)({FLAG})$", "${1} ${2}")
        # An accounting format writes zero as a dash beside the currency.
        .str.replace(rf"^({CURRENCY}) *-+$|^-+ *({CURRENCY})$", "${1}${2}0")
        .str.replace(r"^([^\d(]*)\((.*)\)$", "-${1}${2}")
        .str.replace(r"^(.*\d)-$", "-${1}")
        .str.replace_all(" +", " ")
    )
    parts = tidy.str.extract_groups(_PARTS).struct.unnest()
    return parts.with_columns(
        pl.col("units", "above", "below").cast(pl.Float64, strict=False),
        sign=pl.col("sign") + pl.col("inner"),
    )
