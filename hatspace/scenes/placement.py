"""Where the 3D frame sits in the picture: a rigid turn, one scale, and a shift."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from geometry.frame import Frame, level_rotation, nearest_rotation
from hatspace.scenes.scene import Camera
from hatspace.scenes.study import Study
from solvers.arrays import Array, column_lengths, nonzero

_HALF_SCREEN = np.array([1.12, 0.93])
_TRUE_LENGTHS = (0.22, 1.8)
"""Columns within these multiples of y's length are drawn to scale."""
_ANCHOR_WEIGHTS = np.array([[1.0], [1.0], [1e-3]])
"""The columns hold the plane still, and y only says which side is up."""
_AXIS_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Placement:
    frame: Frame
    y: Array
    rotation: Array
    unit: float
    centre: Array
    stretch: Array
    """How much longer than life each arrow is drawn."""

    def point(self, coordinates: Array) -> Array:
        """From the frame's coordinates to the picture's. `coordinates` is the inverse."""
        return coordinates @ self.rotation / self.unit - self.centre

    def coordinates(self, point: Array) -> Array:
        return (point + self.centre) * self.unit @ self.rotation.T

    def tip(self, vector: Array) -> Array:
        """Where a vector of sample space, with one entry for each row, ends in the picture."""
        return self.point(self.frame.coordinates(vector))

    @property
    def arrows(self) -> Array:
        """The frame's arrows at the lengths at which they are drawn."""
        return self.frame.arrows * self.stretch[:, None]

    def anchors(self, arrows: Array | None = None, y: Array | None = None) -> Array:
        """What brings this turn back, once the arrows and y have these coordinates."""
        arrows = self.arrows if arrows is None else arrows
        y = self.y if y is None else y
        return _landmarks(self.frame, arrows / self.unit, y / self.unit) @ self.rotation


_PLACED: WeakKeyDictionary[Study, Placement] = WeakKeyDictionary()


def place(study: Study) -> Placement:
    """Kept, since every frame of a drag starts from the same study."""
    if study not in _PLACED:
        _PLACED[study] = _fit_to_screen(study)
    return _PLACED[study]


def _fit_to_screen(study: Study) -> Placement:
    frame = study.frame
    framing = study.scene.view.framing
    y = frame.coordinates(study.problem.y)
    if framing is not None and len(framing.stretch) == len(frame.drawn):
        stretch = np.array(framing.stretch)
        centre = np.array(framing.centre)
        unit = framing.unit
        arrows = frame.arrows * stretch[:, None]
        marks = _landmarks(frame, arrows / unit, y / unit)
        rotation = nearest_rotation(marks * _ANCHOR_WEIGHTS, np.array(framing.anchors))
        if framing.dragged == "data":
            unit *= _overflow(np.vstack([arrows, y]) @ rotation / unit, centre)
        return Placement(frame, y, rotation, unit, centre, stretch)

    lengths = column_lengths(frame.arrows.T)
    y_length = float(np.linalg.norm(y)) or float(lengths.max(initial=0.0)) or 1.0
    stretch = np.ones(len(lengths))
    shown = lengths[lengths > 0] / y_length
    if ((shown < _TRUE_LENGTHS[0]) | (shown > _TRUE_LENGTHS[1])).any():
        stretch = np.where(lengths > 0, 0.6 * y_length / nonzero(lengths), 1.0)
    rotation = level_rotation(frame, y)
    tips = [np.zeros(3), y, y @ frame.plane.T @ frame.plane, *frame.arrows * stretch[:, None]]
    if study.scene.method.name == "weighted":
        # Only an oblique projection lands beyond y.
        tips.append(frame.coordinates(study.fit.fitted))
    if study.nested is not None:
        tips.append(frame.coordinates(study.nested.fitted))
    if study.region is not None and study.region.radius < 2 * y_length:
        tips += list(tips[2] + study.region.circle[::8] @ frame.plane)
    if frame.axes_are_samples:
        tips += list(_AXIS_SHARE * y_length * np.eye(3)[: len(study.problem.y)])
    turned = np.array(tips) @ rotation
    # The sheet reaches a little in front of and behind everything that lies in it.
    edges = turned * [1, 1, 0] + 0.3 * y_length * np.array([[[0, -1, 0]], [[0, 1, 0]]])
    headroom = turned[1] + [0, 0, 0.16 * y_length]
    seen = np.vstack([turned, headroom, *edges]) @ _HOME.T
    low, high = seen.min(axis=0), seen.max(axis=0)
    unit = max(float(((high - low)[:2] / 2 / _HALF_SCREEN).max()), 0.4 * y_length)
    return Placement(frame, y, rotation, unit, (low + high) / 2 @ _HOME / unit, stretch)


def named_camera(study: Study, name: str) -> Camera:
    """Edge-on to the plane, or along the residual."""
    placement = place(study)
    plane = placement.frame.plane[:2] @ placement.rotation
    y = placement.y @ placement.rotation
    level = level_rotation(placement.frame, placement.y).T @ placement.rotation
    residual = y - placement.frame.coordinates(study.fit.fitted) @ placement.rotation
    across = np.cross(level[2], residual)
    is_slanted = len(plane) == 2 and np.linalg.norm(across) > 1e-3 * np.linalg.norm(residual)
    if name == "residual" and is_slanted:
        eye = residual * (-1.0 if residual @ level[2] < 0 else 1.0)
    elif name == "residual":
        eye = level[2] if len(plane) else y / (np.linalg.norm(y) or 1.0)
    else:
        # A slanted drop shows its true angle only from the side.
        eye = across if is_slanted else level[1]
        eye = eye * (-1.0 if eye @ _HOME[2] < 0 else 1.0)
    eye = eye / (np.linalg.norm(eye) or 1.0)
    flat = float(np.hypot(eye[0], eye[1]))
    yaw = np.degrees(np.arctan2(eye[0], -eye[1])) if flat > 1e-6 else 0.0
    return Camera(round(float(yaw), 3), round(float(np.degrees(np.arctan2(eye[2], flat))), 3))


def _screen_axes(camera: Camera) -> Array:
    """Right, up, and towards the eye."""
    yaw, pitch = np.radians([camera.yaw, camera.pitch])
    right = np.array([np.cos(yaw), np.sin(yaw), 0.0])
    eye = np.array([np.cos(pitch) * np.sin(yaw), -np.cos(pitch) * np.cos(yaw), np.sin(pitch)])
    return np.array([right, np.cross(eye, right), eye])


_HOME = _screen_axes(Camera())


def _landmarks(frame: Frame, arrows: Array, y: Array) -> Array:
    if frame.axes_are_samples:
        return np.eye(3)
    if frame.smaller is not None:
        # With no arrows to go by, P₁y and the triangle's two legs hold the picture still.
        closest = y @ frame.plane.T @ frame.plane
        return np.array([y @ frame.smaller, closest - y @ frame.smaller, y - closest])
    return np.array([arrows[0], arrows[1] if len(arrows) > 1 else np.zeros(3), y])


def _overflow(tips: Array, centre: Array) -> float:
    """By how much the tips must be drawn in towards the origin to stay on the screen."""
    seen = tips @ _HOME[:2].T
    middle = _HOME[:2] @ centre
    room = np.maximum(np.array([1.15, 1.0]) * _HALF_SCREEN + np.sign(seen) * middle, 0.1)
    return max(float((np.abs(seen) / room).max()), 1.0)
