"""Seeded tables of points, each a shape that trees find easy or hard."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from treetutor.text.messages import Message

Points = NDArray[np.float64]
CLASSES = ("A", "B")
DECIMALS = 4


@dataclass(frozen=True)
class TableGenerator:
    """A kind of generated table. `make` takes the rows, the noise (a standard deviation) and an rng."""

    title: Message
    shows: Message
    target: str
    make: Callable[[int, float, np.random.Generator], pd.DataFrame]


def _two_classes(
    points: Points, is_second: NDArray[np.bool_], noise: float, rng: np.random.Generator
) -> pd.DataFrame:
    x1, x2 = points + noise * rng.standard_normal(points.shape)
    return pd.DataFrame({"x1": x1, "x2": x2, "class": np.array(CLASSES)[is_second.astype(int)]})


def _half_of(rows: int, rng: np.random.Generator) -> NDArray[np.bool_]:
    return (rng.permutation(rows) % 2).astype(np.bool_)


def _moons(rows: int, noise: float, rng: np.random.Generator) -> pd.DataFrame:
    is_lower, angle = _half_of(rows, rng), rng.uniform(0, np.pi, rows)
    arc = np.array([np.cos(angle), np.sin(angle)])
    return _two_classes(np.where(is_lower, np.array([[1], [0.5]]) - arc, arc), is_lower, noise, rng)


def _circles(rows: int, noise: float, rng: np.random.Generator) -> pd.DataFrame:
    is_inner, angle = _half_of(rows, rng), rng.uniform(0, 2 * np.pi, rows)
    points = np.where(is_inner, 1, 2) * np.array([np.cos(angle), np.sin(angle)])
    return _two_classes(points, is_inner, noise, rng)


def _xor(rows: int, noise: float, rng: np.random.Generator) -> pd.DataFrame:
    points = rng.uniform(-2, 2, (2, rows))
    return _two_classes(points, points[0] * points[1] < 0, noise, rng)


def _diagonal(rows: int, noise: float, rng: np.random.Generator) -> pd.DataFrame:
    points = rng.uniform(-2, 2, (2, rows))
    return _two_classes(points, points[1] > points[0], noise, rng)


def _sine(rows: int, noise: float, rng: np.random.Generator) -> pd.DataFrame:
    x = np.sort(rng.uniform(0, 2 * np.pi, rows))
    return pd.DataFrame({"x": x, "y": np.sin(x) + noise * rng.standard_normal(rows)})


def _exam(rows: int, noise: float, rng: np.random.Generator) -> pd.DataFrame:
    study, sleep = rng.uniform(0, 20, rows).round(1), rng.uniform(4, 9, rows).round(1)
    # A student passes with enough of both, give or take luck.
    readiness = np.minimum((study - 7) / 8, (sleep - 5.3) / 2) + noise * rng.standard_normal(rows)
    result = np.where(readiness > 0, "Pass", "Fail")
    return pd.DataFrame({"Hours of study": study, "Hours of sleep": sleep, "Result": result})


GENERATORS = {
    "exam": TableGenerator(
        Message("Exam results"),
        Message("Invented students. Most of those with enough study and sleep pass."),
        "Result",
        _exam,
    ),
    "moons": TableGenerator(
        Message("Moons"),
        Message("The classes form two arcs. A tree must build the curved boundary from rectangles."),
        "class",
        _moons,
    ),
    "circles": TableGenerator(
        Message("Circles"),
        Message("One class lies inside the other. A tree needs four splits to surround it."),
        "class",
        _circles,
    ),
    "xor": TableGenerator(
        Message("XOR"),
        Message("Neither attribute helps alone, but together they decide the class."),
        "class",
        _xor,
    ),
    "diagonal": TableGenerator(
        Message("Diagonal"),
        Message("The boundary is a diagonal line, which a tree can only draw as steps."),
        "class",
        _diagonal,
    ),
    "sine": TableGenerator(
        Message("Noisy sine"),
        Message("A regression tree is a step function. A deep one fits the noise."),
        "y",
        _sine,
    ),
}


def generate(slug: str, rows: int, noise: float, seed: int) -> pd.DataFrame:
    return GENERATORS[slug].make(rows, noise, np.random.default_rng(seed)).round(DECIMALS)
