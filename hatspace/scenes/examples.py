"""Small data sets to start from. All are made up or simulated from a fixed seed."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from hatspace.errors import InputError
from hatspace.models.model import Model
from hatspace.scenes.scene import Data, Scene

Columns = dict[str, Any]
type Random = "np.random.RandomState"
"""Its streams never change between numpy versions, and lessons quote these numbers."""


class Example(NamedTuple):
    title: str
    columns: Columns | Callable[[Random], Columns]
    """The target comes last. Given ones spare the opening scene the slow import of np.random."""
    intercept: bool = True


def _line(random: Random, rows: int = 20) -> Columns:
    x = np.sort(random.uniform(0, 4, rows))
    return {"x": x.round(2), "y": (2 * x + 1 + random.normal(0, 1.5, rows)).round(2)}


def _two_features(random: Random) -> Columns:
    hours = random.uniform(0, 10, 24).round(1)
    sleep = random.uniform(4, 9, 24).round(1)
    score = 25 + 3 * hours + 5 * sleep + random.normal(0, 7, 24)
    return {"study hours": hours, "sleep hours": sleep, "score": score.round()}


def _near_collinear(random: Random) -> Columns:
    left = random.normal(26, 1.6, 24)
    right = left + random.normal(0, 0.14, 24)
    height = 70 + 2 * left + 2 * right + random.normal(0, 4, 24)
    return {"left foot": left.round(1), "right foot": right.round(1), "height": height.round()}


def _leverage(random: Random) -> Columns:
    x = np.append(np.sort(random.uniform(0, 3, 9)), 10.0)
    return {"x": x.round(1), "y": (1 + 0.8 * x + random.normal(0, 0.7, 10)).round(1)}


def _suppression(random: Random) -> Columns:
    skill, speed = random.normal(0, 1, (2, 200))
    return {
        "timed test": (50 + 7 * skill + 7 * speed).round(1),
        "reading speed": (200 + 30 * speed).round(),
        "job rating": (6 + skill + random.normal(0, 0.6, 200)).round(1),
    }


def _houses(random: Random) -> Columns:
    area = random.lognormal(4.7, 0.3, 120).round(1)
    rooms = (area / 28 + random.normal(0, 0.6, 120)).round()
    age = random.randint(1, 80, 120)
    district = random.randint(0, 3, 120)
    price = 40 + 2.6 * area + 6 * rooms - 0.7 * age + 30 * district + random.normal(0, 28, 120)
    dummies = {name: district == at for at, name in enumerate(("north", "centre", "south"))}
    areas = {"area_m2": area, "area_ft2": (area * 10.7639).round()}
    return {**areas, "rooms": rooms, "age": age, **dummies, "price": price.round()}


def _invoices(random: Random) -> Columns:
    parts = random.gamma(4, 45, 150).round(2)
    hours = random.gamma(5, 0.6, 150).round(1)
    labour = (hours * random.normal(60, 4, 150)).round(2)
    celsius = random.normal(14, 7, 150)
    days = 1 + 0.006 * parts + 0.7 * hours - 0.03 * celsius + random.normal(0, 0.7, 150)
    return {
        "parts": parts,
        "labour": labour,
        "invoice": (parts + labour).round(2),
        "hours": hours,
        "celsius": celsius.round(1),
        "kelvin": (celsius.round(1) + 273.15).round(2),
        "days to finish": days.round(1),
    }


def _plots(random: Random) -> Columns:
    feed = np.repeat(["bone meal", "compost", "none", "seaweed"], 5)
    lift = np.repeat([2.5, 4.0, 0.0, 1.0], 5)
    return {"feed": feed, "harvest": (20 + lift + random.normal(0, 1.8, 20)).round(1)}


def _study(random: Random) -> Columns:
    noise, reading, exercises = random.normal(0, 1, (3, 15))
    reading = (10 + 3 * reading).round()
    exercises = (10 + 3 * exercises).round()
    mark = 40 + 1.2 * reading + 1.2 * exercises + 4 * noise
    return {"reading": reading, "exercises": exercises, "mark": mark.round()}


def _units(random: Random) -> Columns:
    income = random.lognormal(11, 0.4, 80).round()
    rate = random.beta(2, 900, 80).round(6)
    spend = 20 + 0.002 * income + 15_000 * rate + random.normal(0, 20, 80)
    return {"income": income, "click rate": rate, "spend": spend.round(2)}


EXAMPLES = {
    "three-points": Example("Three points and a line", {"x": [-1, 1, 2], "y": [0, 4, 2]}),
    "two-columns": Example(
        "Three samples, two features",
        {"a": [2, 1, 0], "b": [0, 1, 2], "y": [1, 4, 2]},
        intercept=False,
    ),
    "line": Example("y = 2x + 1 with noise", _line),
    "thousand": Example("A thousand samples", lambda random: _line(random, 1000)),
    "two-features": Example("Two features", _two_features),
    "near-collinear": Example("Near-collinear feet", _near_collinear),
    "leverage": Example("A leverage point", _leverage),
    "suppression": Example("A suppressor", _suppression),
    "houses": Example("House prices", _houses),
    "invoices": Example("Repair invoices", _invoices),
    "plots": Example("Four plant feeds", _plots),
    "study": Example("Reading and exercises", _study),
    "units": Example("Income beside click rate", _units),
}


def _cells(values: np.ndarray) -> list[Any]:
    return list((values if values.dtype.kind == "U" else values.astype(np.float64)).tolist())


def example_scene(name: str = "three-points") -> Scene:
    if name not in EXAMPLES:
        raise InputError(f"There is no example {name!r}.")
    example = EXAMPLES[name]
    made = example.columns
    if callable(made):
        made = made(np.random.RandomState(4))
    columns = {key: _cells(np.asarray(cells)) for key, cells in made.items()}
    target = list(columns)[-1]
    data = Data(f"{example.title} (simulated)", columns, [*range(1, len(columns[target]) + 1)])
    return Scene(data, Model(target, intercept=example.intercept))
