"""The table that the app was started on."""

from dataclasses import dataclass

from hatspace.models.model import Model
from hatspace.tables.table import Table


@dataclass(frozen=True)
class Opening:
    name: str
    table: Table
    model: Model
