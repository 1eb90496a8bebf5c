"""Small classifiers from scikit-learn, LightGBM and XGBoost, behind the usual kinds of preparation."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from onnxmltools.convert.lightgbm.operator_converters.LightGbm import convert_lightgbm
from onnxmltools.convert.xgboost.operator_converters.XGBoost import convert_xgboost
from skl2onnx import convert_sklearn, update_registered_converter
from skl2onnx.common.data_types import FloatTensorType, Int64TensorType, StringTensorType
from skl2onnx.common.shape_calculator import calculate_linear_classifier_output_shapes
from sklearn import ensemble, linear_model, preprocessing, svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.tree import DecisionTreeClassifier
from tables import Applicants
from xgboost import XGBClassifier

for kind, converter in [(LGBMClassifier, convert_lightgbm), (XGBClassifier, convert_xgboost)]:
    options = {"nocl": [True, False], "zipmap": [True, False, "columns"]}
    update_registered_converter(
        kind, kind.__name__, calculate_linear_classifier_output_shapes, converter, options=options
    )

TREES = {"n_estimators": 10, "max_depth": 3, "random_state": 0}
# These take blanks as they are.
BOOSTERS: dict[str, Callable[[], Any]] = {
    "lightgbm": lambda: LGBMClassifier(**TREES, min_child_samples=5, learning_rate=0.3, n_jobs=1, verbose=-1),
    "xgboost": lambda: XGBClassifier(**TREES, n_jobs=1),
}
OTHER_TREES: dict[str, Callable[[], Any]] = {
    "tree": lambda: DecisionTreeClassifier(max_depth=5, random_state=0),
    "forest": lambda: ensemble.RandomForestClassifier(**TREES),
    "extra trees": lambda: ensemble.ExtraTreesClassifier(**TREES),
    "gradient boosting": lambda: ensemble.GradientBoostingClassifier(**TREES),
    "adaboost": lambda: ensemble.AdaBoostClassifier(n_estimators=8, random_state=0),
}
SMOOTH: dict[str, Callable[[], Any]] = {
    "logistic": linear_model.LogisticRegression,
    "linear svm": lambda: svm.LinearSVC(random_state=0),
    "svm": svm.SVC,
    "ridge": linear_model.RidgeClassifier,
    "sgd": lambda: linear_model.SGDClassifier(random_state=0),
    "calibrated": lambda: CalibratedClassifierCV(svm.LinearSVC(random_state=0), cv=2),
    "network": lambda: MLPClassifier((6,), learning_rate_init=0.03, max_iter=60, random_state=0),
    "naive bayes": GaussianNB,
    "discriminant": LinearDiscriminantAnalysis,
    "vote": lambda: ensemble.VotingClassifier(
        [("line", linear_model.LogisticRegression()), ("bayes", GaussianNB())], voting="soft", flatten_transform=False
    ),
}
ESTIMATORS = BOOSTERS | OTHER_TREES | SMOOTH
SCALERS = [preprocessing.StandardScaler, preprocessing.MinMaxScaler, preprocessing.RobustScaler]


@dataclass
class Prepared:
    """What a model is fitted to, and the table and plan keys with which its owner would bring it."""

    how: str
    given: Any
    inputs: list[tuple[str, Any]]
    table: pd.DataFrame
    steps: list[Any]
    keys: dict[str, Any] = field(default_factory=dict)


def choose(random: np.random.Generator, options: list[Any]) -> Any:
    return options[random.integers(len(options))]


def for_numbers(random: np.random.Generator, estimator: str) -> list[Any]:
    imputer = [] if estimator in BOOSTERS else [SimpleImputer(strategy=choose(random, ["mean", "median"]))]
    return imputer + ([choose(random, SCALERS)()] if estimator in SMOOTH else [])


def encoder(random: np.random.Generator) -> Any:
    return choose(
        random,
        [
            preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False),
            preprocessing.OneHotEncoder(sparse_output=False),
            preprocessing.OneHotEncoder(drop="first", sparse_output=False),
            preprocessing.OrdinalEncoder(),
        ],
    )


def as_matrix(how: str, given: pd.DataFrame, table: pd.DataFrame, steps: list[Any]) -> Prepared:
    return Prepared(how, given.to_numpy(np.float32), [("X", FloatTensorType([None, given.shape[1]]))], table, steps)


def by_name(random: np.random.Generator, data: Applicants, estimator: str, _: Path) -> Prepared:
    """A column transformer, with an input for each column."""
    given, inputs, parts = data.people.copy(), [], []
    for name, cells in data.people.items():
        if name in data.numbers:
            given[name], kind = cells.astype(np.float32), FloatTensorType
        elif cells.dtype == np.int64:
            kind = Int64TensorType
        else:
            blank = choose(random, ["nan", "", "missing"])
            given[name], kind = cells.astype(object).fillna(blank).map(str).astype(object), StringTensorType
        inputs.append((name, kind([None, 1])))
    steps = for_numbers(random, estimator)
    parts.append(("numbers", make_pipeline(*steps) if steps else "passthrough", data.numbers))
    for kind in (Int64TensorType, StringTensorType):
        if names := [name for name, port in inputs if isinstance(port, kind)]:
            parts.append((kind.__name__, encoder(random), names))
    return Prepared("named inputs", given, inputs, data.people, [ColumnTransformer(parts)])


def dummies(random: np.random.Generator, data: Applicants, estimator: str, _: Path) -> Prepared:
    """pandas.get_dummies, brought either as the table before it or as the table after it."""
    options = choose(random, [{}, {}, {"dummy_na": True}, {"drop_first": True}])
    is_saved = random.random() < 0.5
    joint = choose(random, ["_", "=", ".", "__", ": "]) if is_saved else "_"
    words = [name for name in data.people if name in data.categories and data.people[name].dtype not in (int, bool)]
    given = pd.get_dummies(data.people, columns=words, prefix_sep=joint, dtype=choose(random, [bool, int]), **options)
    if is_saved and random.random() < 0.3:
        given = given[random.permutation(given.columns)]
    how = f"{'saved' if is_saved else 'unsaved'} dummies {options}"
    return as_matrix(how, given, given if is_saved else data.people, for_numbers(random, estimator))


def codes(random: np.random.Generator, data: Applicants, estimator: str, folder: Path) -> Prepared:
    """Each category as its place in a list, and a blank as NaN."""
    given, lists = data.people.copy(), {}
    for name in data.categories:
        lists[name] = random.permutation(given[name].dropna().unique()).tolist()
        given[name] = given[name].map({level: code for code, level in enumerate(lists[name])}).astype(float)
    steps = for_numbers(random, estimator)
    whole = [at for at, name in enumerate(given) if name in lists and given[name].notna().all()]
    if whole and random.random() < 0.4:
        rest = make_pipeline(*steps) if steps else "passthrough"
        hot = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
        steps = [ColumnTransformer([("codes", hot, whole)], remainder=rest)]
    (folder / "codes.json").write_text(json.dumps(lists))
    prepared = as_matrix("codes", given, data.people, steps)
    prepared.keys["codes"] = "codes.json"
    return prepared


PREPARATIONS = [by_name, by_name, dummies, codes]


def export(model: Pipeline, prepared: Prepared, random: np.random.Generator) -> bytes:
    options = {"zipmap": choose(random, [True, False, "columns"])}
    if isinstance(model[-1], svm.LinearSVC):
        options = {}
    exported = convert_sklearn(
        model,
        initial_types=prepared.inputs,
        options={id(model[-1]): options},
        target_opset={"": choose(random, [15, 18, 21]), "ai.onnx.ml": 3},
    )
    prepared.how += f", {options}"
    return exported.SerializeToString()
