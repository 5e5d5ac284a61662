"""Numbers as people write them: 1.234,50 €, (12), 7%."""

import re
from dataclasses import dataclass

import polars as pl

from hatspace.tables.options import Decimal

_CURRENCY = r"(?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|CNY|JPY|kr\.?|元)"
_PARTS = (
    rf"^(?<sign>[+-]?) ?(?<before>{_CURRENCY})? ?(?<inner>[+-]?)"
    r"(?<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)(?<exponent>[eE][+-]?\d+)?"
    rf"(?: ?(?<symbol>%|{_CURRENCY}|°[CF]?)| (?<word>\p{{L}}[\p{{L}}\d/]{{0,7}}))?$"
)
_NAMES_PERCENT = re.compile(r"%|pct|per ?cent|prozent", re.IGNORECASE)


@dataclass(frozen=True)
class NumberSpelling:
    decimal: Decimal
    units: tuple[str, ...] = ("",)
    """A cell in any other unit is a stray: 3 lb among kilograms must not be read as 3."""
    percent_as_share: bool = True
    plain: bool = False
    """Every cell seen was a bare float literal."""

    def read(self, cells: pl.Series) -> pl.Series:
        if self.plain:
            values = cells.cast(pl.Float64, strict=False)
            if values.null_count() == cells.null_count():
                return values
        parts = _split(cells)
        grouping, mark = (",", r"\.") if self.decimal == "point" else (r"\.", ",")
        whole = rf"\d*|[1-9]\d{{0,2}}(?:[{grouping}' ]\d{{2,3}})*[{grouping}' ]\d{{3}}"
        digits, exponent = pl.col("digits"), pl.col("exponent")
        bare = (
            pl.when(digits.str.contains(rf"^(?:{whole})(?:{mark}\d*)?$"))
            .then(digits.str.replace_all(f"[{grouping}' ]", "").str.replace(",", "."))
            .when(exponent.is_not_null())  # Nobody groups thousands before an exponent.
            .then(digits)
        )
        hundredths = (pl.col("unit") == "%") & self.percent_as_share
        text = pl.col("sign") + pl.col("inner") + bare
        text += exponent.fill_null(pl.when(hundredths).then(pl.lit("e-2")).otherwise(pl.lit("")))
        value = text.cast(pl.Float64, strict=False)
        known = pl.col("unit").is_in(self.units) | (value == 0)
        return parts.select(pl.when(known).then(value)).to_series()

    @property
    def remark(self) -> str | None:
        if "%" in self.units:
            return f"is in per cent, and 12% is read as {0.12 if self.percent_as_share else 12}"
        return None


def number_spellings(name: str, cells: pl.Series) -> tuple[NumberSpelling, NumberSpelling]:
    """This column read with a decimal point, and with a decimal comma."""
    plain = cells.cast(pl.Float64, strict=False).null_count() == cells.null_count()
    units = ("",) if plain else _units(cells)
    as_share = not _NAMES_PERCENT.search(name)
    return NumberSpelling("point", units, as_share, plain), NumberSpelling("comma", units, as_share)


def _units(cells: pl.Series) -> tuple[str, ...]:
    seen = _split(cells).filter(pl.col("digits").is_not_null())["unit"]
    ranked = seen.value_counts().sort(["count", "unit"], descending=[True, False])["unit"]
    if ranked[:1].to_list() == ["%"]:
        return ("%",)
    if ranked[:1].to_list() == [""]:
        ranked = ranked.filter(ranked.str.contains(f"^{_CURRENCY}$"))
    return ("", *ranked[:1])


def _split(cells: pl.Series) -> pl.DataFrame:
    text = (
        pl.first()
        .str.normalize("NFKC")
        .str.replace_many(["\u2212", "\u2013", "\u2019"], ["-", "-", "'"])
        .str.replace(r"^([^\d(]*)\((.*)\)$", "-${1}${2}")
        .str.replace(r"^(.*\d)-$", "-${1}")
    )
    parts = cells.to_frame().select(text.str.extract_groups(_PARTS).struct.unnest())
    return parts.with_columns(unit=pl.coalesce("before", "symbol", "word", pl.lit("")))
