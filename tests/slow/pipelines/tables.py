"""Simulated tables of applicants, with the awkwardness of real ones."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

ROWS = 160
NUMBERS = {
    "income": lambda random: np.round(random.lognormal(10.3, 0.6, ROWS), -1),
    "debt-ratio": lambda random: np.round(random.beta(2, 4, ROWS), 3),
    "Age": lambda random: random.integers(18, 80, ROWS),
    "hours per week": lambda random: random.integers(2, 13, ROWS) * 5,
    "late_30d": lambda random: random.poisson(0.8, ROWS),
    "capital.gain": lambda random: np.where(random.random(ROWS) < 0.2, random.integers(500, 90000, ROWS), 0),
    "balance": lambda random: np.round(random.normal(200, 1500, ROWS), 2),
    "2nd_card": lambda random: random.integers(0, 2, ROWS),
}
CATEGORIES: dict[str, list[Any]] = {
    "work-class": [" Private", " Self-emp", " State-gov", " ?"],
    "housing": ["rent", "own", "with family", "Other"],
    "région": ["Île-de-France", "Bretagne ", "Côte d'Azur"],
    "savings_band": ["<100", "100-500", ">=500", "unknown"],
    "trade": [10, 20, 30, 45],
    "branch": ["01", "02", "10", "007"],
    "term": ["6", "12", "24", "36+"],
    "has phone": [False, True],
    "degree": ["B.A.", "M.Sc.", "Ph.D."],
}
CLASSES: list[list[Any]] = [
    [0, 1],
    [1, 2],
    [-1, 1],
    ["bad", "good"],
    ["yes", "no"],
    [" <=50K", " >50K"],
    ["refer", "decline", "accept"],
]


@dataclass
class Applicants:
    people: pd.DataFrame
    numbers: list[str]
    categories: list[str]
    outcomes: np.ndarray
    wanted: str | int


def draw(random: np.random.Generator, blank_numbers: bool) -> Applicants:
    numbers = [str(name) for name in random.choice(list(NUMBERS), random.integers(2, 6), replace=False)]
    categories = [str(name) for name in random.choice(list(CATEGORIES), random.integers(0, 4), replace=False)]
    people, merit = pd.DataFrame(), random.normal(0, 0.5, ROWS)
    for name in random.permutation(numbers + categories).tolist():
        if name in NUMBERS:
            values = pd.Series(NUMBERS[name](random))
            merit += random.choice([-1, 1]) * random.uniform(0.5, 1.5) * (values - values.mean()) / values.std()
            may_be_blank = blank_numbers and name != numbers[0]
        else:
            levels = CATEGORIES[name]
            places = random.integers(0, len(levels), ROWS)
            values = pd.Series([levels[place] for place in places])
            merit += random.normal(0, 1, len(levels))[places]
            may_be_blank = isinstance(levels[0], str)
        if may_be_blank and random.random() < 0.35:
            values = values.mask(random.random(ROWS) < 0.12)
        people[name] = values
    classes = CLASSES[random.integers(len(CLASSES))]
    outcomes = np.array([classes[place] for place in pd.qcut(merit, len(classes), labels=False)])
    return Applicants(people, numbers, categories, outcomes, classes[-1])


def save(people: pd.DataFrame, folder: Path, random: np.random.Generator) -> str:
    """Writes the table in one of the ways that people do, and gives the file's name."""
    way = random.choice(["csv", "csv", "semicolons", "parquet", "jsonl"])
    name = f"people.{'csv' if way == 'semicolons' else way}"
    if way == "parquet":
        people.to_parquet(folder / name, index=False)
    elif way == "jsonl":
        people.to_json(folder / name, orient="records", lines=True)
    elif way == "semicolons":
        people.to_csv(folder / name, index=False, sep=";", decimal=",", encoding="utf-8-sig")
    else:
        people.to_csv(folder / name, index=False)
    return name
