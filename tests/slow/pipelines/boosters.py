"""Fits seeded random boosters to tables with gaps and categories, and prints a line of JSON on how far Whyso's
scores are from the library's own."""

import argparse
import json
import subprocess
import warnings
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import xgboost

LIGHTGBM: list[dict[str, Any]] = [
    {"objective": "binary"},
    {"objective": "binary", "sigmoid": 0.6, "zero_as_missing": True},
    {"objective": "multiclass", "num_class": 3},
    {"objective": "multiclassova", "num_class": 3},
    {"objective": "cross_entropy", "use_missing": False},
    {"objective": "binary", "boosting": "dart"},
    {"objective": "binary", "boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.7},
    {"objective": "regression"},
    {"objective": "poisson"},
]
XGBOOST: list[dict[str, Any]] = [
    {"objective": "binary:logistic"},
    {"objective": "reg:logistic", "max_cat_to_onehot": 100},
    {"objective": "multi:softprob", "num_class": 3},
    {"objective": "binary:logistic", "booster": "dart", "rate_drop": 0.2},
    {"objective": "binary:logistic", "num_parallel_tree": 3, "subsample": 0.7},
    {"objective": "multi:softprob", "num_class": 3, "grow_policy": "lossguide", "gamma": 0.5},
    {"objective": "reg:squarederror"},
    {"objective": "count:poisson"},
]


def draw(random: np.random.Generator, rows: int) -> tuple[pd.DataFrame, np.ndarray]:
    """People, and a trait of theirs that every column bears on."""

    def category(levels: list[Any], ordered: bool = False) -> pd.Categorical:
        return pd.Categorical.from_codes(random.integers(-1, len(levels), rows), levels, ordered=ordered)

    columns = {
        "net income": random.lognormal(8, 0.5, rows).round(2),
        "job": category(["trade", "clerk", "nurse", "self employed"]),
        "balance": np.where(random.random(rows) < 0.3, 0, random.normal(0, 3, rows).round(1)),
        "branch": category(list(range(500, 100, -10))),
        "grade": category(["low", "fair", "high"], ordered=True),
        "months": np.where(random.random(rows) < 0.2, np.nan, random.integers(0, 90, rows)),
    }
    people, trait = pd.DataFrame(columns), random.normal(0, 0.5, rows)
    for name in people:
        is_number = people[name].dtype == float
        codes = people[name].rank(pct=True).fillna(-0.1) * 8 // 1 if is_number else people[name].cat.codes
        trait += random.normal(0, 1, 50)[codes.astype(int)]
    return people, trait


def fit(seed: int, folder: Path, rows: int, rounds: int) -> tuple[str, Path, pd.DataFrame, np.ndarray]:
    """Saves a model. Gives what it is, its file, other people than it was fitted to, and their scores for class 1."""
    random = np.random.default_rng(seed)
    people, trait = draw(random, 3000 + rows)
    settings = [LIGHTGBM, XGBOOST][seed % 2]
    setting = settings[seed // 2 % len(settings)]
    classes = setting.get("num_class", 2)
    outcomes = pd.qcut(trait, classes, labels=False)[:3000]
    training, others = people[:3000], people[3000:]
    if seed % 2 == 0:
        size = {"num_leaves": random.choice([4, 31, 63, 200]), "min_data_in_leaf": 5, "min_data_per_group": 10}
        own = lightgbm.train(setting | size | {"verbose": -1}, lightgbm.Dataset(training, outcomes), rounds)
        path, scores = folder / "model.txt", own.predict(others)
        own.save_model(path)
    else:
        size = {"max_depth": random.choice([2, 5, 6, 10])}
        other = xgboost.train(setting | size, xgboost.DMatrix(training, outcomes, enable_categorical=True), rounds)
        path = folder / random.choice(["model.json", "model.ubj"])
        scores = other.predict(xgboost.DMatrix(others, enable_categorical=True))
        other.save_model(path)
    return f"{path.name}, {setting | size}", path, others, scores[:, 1] if classes > 2 else scores


def compare(seed: int, folder: Path, program: str) -> dict[str, Any]:
    what, model, people, scores = fit(seed, folder, rows=300, rounds=70)
    people[np.random.default_rng(seed).permutation(people.columns)].to_csv(folder / "people.csv", index=False)
    keys = {"table": "people.csv", "model": model.name, "wanted": "1", "threshold": 0.5, "budget": 1}
    lines = [f"{key} = {json.dumps(value)}" for key, value in (keys | {"people": list(range(len(people)))}).items()]
    (folder / "plan.toml").write_text("\n".join(["[recourse]", *lines, "features.months = {}", ""]))

    def whyso(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, check=False)

    audit = whyso("audit", "plan.toml", "--project", "project")
    if audit.returncode != 0:
        return {"seed": seed, "what": what, "error": audit.stderr}
    chances = [
        json.loads(line)["chance_before"] for line in whyso("export", "project", "recourses").stdout.splitlines()
    ]
    return {"seed": seed, "what": what, "gap": float(np.abs(np.array(chances) - scores.clip(0, 1)).max())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("whyso")
    parser.add_argument("scratch", type=Path)
    parser.add_argument("seeds", type=int, nargs="+")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for seed in arguments.seeds:
        folder = arguments.scratch / f"booster-{seed}"
        folder.mkdir(parents=True)
        print(json.dumps(compare(seed, folder, arguments.whyso)), flush=True)


if __name__ == "__main__":
    main()
