"""The one serialisable state. docs/scene-format.md describes it for users."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StrictStr, TypeAdapter, ValidationError

from geometry.region import MOST_REFITS
from hatspace import limits
from hatspace.errors import InputError
from hatspace.models.edits import Edit
from hatspace.models.model import Model
from hatspace.notation import Notation
from hatspace.tables.profile import Unit
from solvers.iteration import MOST_STEPS

Number = Annotated[float, Field(ge=-limits.LARGEST_NUMBER, le=limits.LARGEST_NUMBER)]
Positive = Annotated[float, Field(gt=0, le=1e200)]
Point = tuple[Number, Number, Number]
Cell = Annotated[float, Field(allow_inf_nan=False, strict=True)] | StrictStr | None
Inference = Literal["none", "compare", "region"]
MethodName = Literal[
    "auto", "qr", "svd", "cholesky", "inverse", "ridge", "pcr", "weighted", "gd", "sgd", "cd", "rls"
]


@dataclass(frozen=True)
class Rest:
    """The rows of a large table that stay on the server."""

    id: str
    edits: Annotated[tuple[Edit, ...], Field(max_length=limits.SCENE_EDITS)] = ()


@dataclass(frozen=True)
class Data:
    name: str
    columns: Annotated[dict[str, list[Cell]], Field(min_length=1, max_length=limits.COLUMNS)]
    rows: Annotated[
        list[Annotated[int, Field(ge=1, le=2**53)]],
        Field(min_length=1, max_length=limits.SCENE_ROWS),
    ]
    """The number that each of these rows has in its table."""
    weights: list[Annotated[float, Field(ge=0, le=1e100)]] | None = None
    private: bool = False
    """It came from the user, so it stays out of the address."""
    notes: tuple[str, ...] = ()
    set_aside: dict[str, str] = field(default_factory=dict)
    rest: Rest | None = None
    edited: bool = False
    """Its values are no longer those of the file or example that it is named after."""
    units: dict[str, Unit] = field(default_factory=dict)
    """The columns that hold dates or durations."""
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """In order, for the factors whose levels were declared."""

    def __post_init__(self) -> None:
        lengths = {len(cells) for cells in (*self.columns.values(), self.weights or self.rows)}
        if lengths != {len(self.rows)}:
            raise ValueError("the columns differ in length")
        if len(self.rows) * len(self.columns) > limits.SCENE_CELLS:
            raise ValueError(f"it has more than {limits.SCENE_CELLS:,} cells")


@dataclass(frozen=True)
class Method:
    name: MethodName = "auto"
    penalty: Annotated[float, Field(ge=0, le=1e100)] | None = None
    """None picks it by generalized cross-validation."""
    components: Annotated[int, Field(ge=0, le=limits.TERMS)] | None = None
    steps: Annotated[int, Field(ge=0, le=MOST_STEPS)] = 200
    rate: Annotated[float, Field(gt=0, le=10)] = 1.0
    standardise: bool = True


@dataclass(frozen=True)
class Camera:
    """Angles in degrees."""

    yaw: Number = 16.0
    pitch: Annotated[float, Field(ge=-90, le=90)] = 24.0
    zoom: Annotated[float, Field(ge=0.1, le=10)] = 1.0


@dataclass(frozen=True)
class Framing:
    """How the scenes were laid out when a drag began, kept so that nothing jumps."""

    dragged: Literal["space", "data"]
    """That scene keeps its scale exactly. The other shrinks if it must."""
    anchors: tuple[Point, Point, Point]
    unit: Positive
    centre: Point
    stretch: tuple[Positive, ...]
    ranges: tuple[tuple[Number, Number], ...]


@dataclass(frozen=True)
class Pruning:
    """The settings of Prune, while its panel is open."""

    max_vif: Annotated[float, Field(gt=1, le=1e100)] = 10.0
    keep: Annotated[tuple[str, ...], Field(max_length=limits.TERMS)] = ()


@dataclass(frozen=True)
class View:
    pair: Annotated[tuple[str, ...], Field(max_length=2)] = ()
    """The terms to draw. Empty means the first that suit."""
    guess: tuple[Number, ...] | None = None
    """Coefficients of the drawn terms."""
    twice: bool = False
    concealed: bool = False
    camera: Camera = Camera()
    data_camera: Camera = Camera(yaw=32.0, pitch=18.0, zoom=0.9)
    framing: Framing | None = None
    inference: Inference = "none"
    tested: tuple[str, ...] | None = None
    """The features that the smaller of two models lacks. None means the last one."""
    refits: Annotated[int, Field(ge=0, le=MOST_REFITS)] = 0
    notation: Notation = "algebra"
    pruning: Pruning | None = None
    hypotheses: Annotated[tuple[str, ...], Field(max_length=limits.HYPOTHESES)] = ()
    refused_formula: Annotated[str, Field(max_length=limits.FORMULA_CHARACTERS)] | None = None
    """As it was typed, so that it can be mended. The model is still the one before it."""


@dataclass(frozen=True)
class Baseline:
    """The fit before the first remedy."""

    model: Model
    method: Method


@dataclass(frozen=True)
class LessonPlace:
    name: str
    step: Annotated[int, Field(ge=0)] = 0
    revealed: bool = False
    source: Annotated[str, Field(max_length=limits.LESSON_CHARACTERS)] | None = None
    """The whole file, unless it is one of ours."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    attempt: Annotated[str, Field(max_length=400)] = ""


@dataclass(frozen=True)
class Scene:
    data: Data
    model: Model
    method: Method = Method()
    view: View = View()
    baseline: Baseline | None = None
    lesson: LessonPlace | None = None

    def with_view(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))

    def with_data(self, **changes: Any) -> Self:
        return replace(self, data=replace(self.data, **changes))


_ADAPTER = TypeAdapter(Scene)


def scene_from(plain: Any) -> Scene:
    """Validate plain JSON values, which may come from anyone."""
    try:
        return _ADAPTER.validate_python(plain)
    except ValidationError as error:
        raise InputError(f"The scene is damaged: {first_problem(error)}.") from error


def plain_scene(scene: Scene) -> dict[str, Any]:
    """Defaults are written too, so that a stored scene does not depend on them."""
    return _ADAPTER.dump_python(scene, mode="json", warnings=False)


def brief_scene(scene: Scene) -> dict[str, Any]:
    """Without defaults or nulls, for a file that people read."""
    return _ADAPTER.dump_python(scene, mode="json", exclude_defaults=True, warnings=False)


def scene_json(scene: Scene) -> bytes:
    return _ADAPTER.dump_json(scene, warnings=False)


def first_problem(error: ValidationError) -> str:
    """The path to the first bad field, and what is wrong with it."""
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))[:80]}: {first['msg']}".removeprefix(": ")
