"""Seeded generators of the synthetic samples. The files in arff/ are their output."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from wekabridge.data import Attribute, Dataset


class _Draws:
    """Draws built on ``random()`` alone, the one stream that Python promises not to change."""

    def __init__(self, seed: int) -> None:
        self.uniform = random.Random(seed).random

    def normal(self, mean: float, deviation: float, digits: int = 0) -> float:
        return round(NormalDist(mean, deviation).inv_cdf(self.uniform()), digits)

    def word(self, words: Sequence[str]) -> str:
        return words[int(len(words) * math.pow(self.uniform(), 1.5))]

    def table(
        self, name: str, about: str, attributes: list[Attribute], rows: list[list[float]]
    ) -> Dataset:
        values = np.array(sorted(rows, key=lambda _: self.uniform()), dtype=float)
        description = (
            f"Synthetic data from a seeded generator in wekabridge. None of it is real.\n{about}"
        )
        return Dataset(
            tuple(attributes),
            values,
            np.ones(len(rows)),
            len(attributes) - 1,
            f"{name}-synthetic",
            description,
        )


def screening() -> Dataset:
    """950 healthy people and 50 sick ones, who differ in degree only."""
    draw = _Draws(1)
    rows = [
        [
            draw.normal(10 + 3.4 * sick, 2, 2),
            draw.normal(50 + 11 * sick, 9, 1),
            draw.normal(52 + 6 * sick, 10),
            draw.normal(26, 3.5, 1),
            draw.uniform() < 0.2 + 0.25 * sick,
            sick,
        ]
        for sick in [0] * 950 + [1] * 50
    ]
    attributes = [
        *map(Attribute, ["marker_a", "marker_b", "age", "bmi"]),
        Attribute("smoker", "nominal", ("no", "yes")),
        Attribute("result", "nominal", ("negative", "positive")),
    ]
    about = "A screening test with 950 negatives and 50 positives. bmi is pure noise."
    return draw.table("screening", about, attributes, rows)


#: Kind: wheels, rows, then the mean and deviation of length (m), height (m) and top speed (km/h).
VEHICLE_KINDS = {
    "car": (4, 520, (3.9, 0.55), (1.45, 0.11), (165, 26)),
    "van": (4, 280, (5.9, 0.40), (2.50, 0.14), (140, 14)),
    "motorbike": (2, 70, (2.7, 0.40), (1.30, 0.11), (160, 26)),
    "bicycle": (2, 50, (1.75, 0.10), (1.05, 0.07), (28, 6)),
}


def vehicles() -> Dataset:
    """Four kinds of vehicle in two classes. Each class has two disjuncts, and two kinds overlap."""
    draw = _Draws(2)
    rows = [
        [
            draw.normal(*length, 2),
            draw.normal(*height, 2),
            draw.normal(*speed),
            math.floor(3 * draw.uniform()),
            wheels == 2,
        ]
        for wheels, count, length, height, speed in VEHICLE_KINDS.values()
        for _ in range(count)
    ]
    attributes = [
        *map(Attribute, ["length", "height", "top_speed"]),
        Attribute("colour", "nominal", ("dark", "light", "bright")),
        Attribute("wheels", "nominal", ("four", "two")),
    ]
    about = (
        "Four wheels: 520 cars and 280 vans. Two wheels: 70 motorbikes and 50 bicycles.\n"
        "Large motorbikes overlap small cars. colour is pure noise."
    )
    return draw.table("vehicles", about, attributes, rows)


_EVERYDAY_WORDS = [
    "the",
    "please",
    "about",
    "your",
    "this",
    "week",
    "today",
    "thanks",
    "new",
    "next",
    "for",
    "and",
    "with",
    "from",
    "see",
]
_FOLDERS = {
    "work": (240, "meeting report deadline project review agenda budget client draft"),
    "newsletters": (130, "offer issue subscribe weekly digest article sale update review"),
    "family": (80, "dinner birthday weekend photos visit holiday garden school call"),
    "teaching": (50, "exam lecture student grade slides deadline course lab draft"),
    "bills": (35, "invoice payment due account statement receipt budget balance tax"),
    "travel": (25, "flight hotel booking ticket holiday train receipt visit gate"),
    "sport": (18, "match training team score weekend league ticket coach race"),
    "health": (12, "appointment doctor results clinic prescription call visit dose test"),
}


def mail() -> Dataset:
    """Short messages in eight folders of very different sizes, with shared vocabulary."""
    draw = _Draws(3)
    topics = [words.split() for _, words in _FOLDERS.values()]
    any_topic = [word for words in topics for word in words]
    texts: dict[str, int] = {}
    rows: list[list[float]] = []
    for folder, (count, _) in enumerate(_FOLDERS.values()):
        sources = [topics[folder]] * 3 + [_EVERYDAY_WORDS] * 5 + [any_topic] * 2
        for _ in range(count):
            text = " ".join(draw.word(sources[math.floor(10 * draw.uniform())]) for _ in range(12))
            rows.append([texts.setdefault(text, len(texts)), folder])
    attributes = [
        Attribute("text", "string", tuple(texts)),
        Attribute("folder", "nominal", tuple(_FOLDERS)),
    ]
    return draw.table("mail", "Messages of random words, filed in eight folders.", attributes, rows)


GENERATORS = {"screening": screening, "vehicles": vehicles, "mail": mail}
