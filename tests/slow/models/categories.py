"""Models of a simulated table with categories and blanks. Each gets a table with its own answers as `logged`."""

import json
import sys
from typing import Any

import catboost
import joblib
import lightgbm
import mlflow
import numpy as np
import pandas as pd
import xgboost
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

random, count = np.random.default_rng(1), 400
rows = pd.DataFrame({"job": random.choice(["trade", "clerk", "farm"], count), "income": random.integers(0, 100, count)})
rows["debt ratio"] = np.where(random.random(count) < 0.2, np.nan, random.random(count).round(2))
good = rows.income + 30 * (rows.job == "clerk") - 40 * rows["debt ratio"].fillna(0) + random.normal(0, 9, count) > 45
words, numbers = np.where(good, "good", "bad"), good.astype(int)
spaced, typed = rows.assign(job=" " + rows.job), rows.astype({"job": "category"})
dummies = pd.get_dummies(rows, dtype=int)
wanted: dict[str, str] = {}


def pipeline(last: Any) -> Any:
    encoders = (OneHotEncoder(handle_unknown="ignore"), ["job"]), (SimpleImputer(), ["income", "debt ratio"])
    return make_pipeline(make_column_transformer(*encoders), last)


def save(name: str, model: Any, logged: Any, label: str) -> None:
    if model is not None:
        joblib.dump(model, name)
    rows.assign(logged=logged).to_csv(f"{name}.csv", index=False)
    wanted[name] = label


class Wrapped(mlflow.pyfunc.PythonModel):
    def predict(self, context, model_input, params=None):
        return pd.DataFrame(
            {"label": plain.predict(model_input), "probability": plain.predict_proba(model_input)[:, 1]}
        )


for name, model, given, labels in [
    ("spaced", pipeline(LogisticRegression(max_iter=999)), spaced, words),
    ("lightgbm", lightgbm.LGBMClassifier(n_estimators=20, verbose=-1, min_data_per_group=5), typed, words),
    ("xgboost", xgboost.XGBClassifier(n_estimators=9, enable_categorical=True), typed, numbers),
    ("dummies", xgboost.XGBClassifier(n_estimators=9), dummies, numbers),
    (
        "catboost",
        catboost.CatBoostClassifier(20, cat_features=["job"], verbose=0, allow_writing_files=False),
        rows,
        words,
    ),
]:
    save(f"{name}.pkl", model.fit(given, labels), model.predict_proba(given)[:, 1].round(5), str(model.classes_[1]))
for name, model in [
    ("margin", pipeline(LinearSVC())),
    ("strict", FixedThresholdClassifier(pipeline(LogisticRegression(max_iter=999)), threshold=0.9)),
]:
    save(f"{name}.pkl", model.fit(rows, words), model.predict(rows), "good")
matrix = xgboost.DMatrix(typed, numbers, enable_categorical=True)
booster = xgboost.train({"objective": "binary:logistic"}, matrix, 9)
save("booster.pkl", booster, booster.predict(matrix).round(5), "1")

plain = pipeline(LogisticRegression(max_iter=999)).fit(rows, words)
signature = mlflow.models.infer_signature(rows)
mlflow.sklearn.save_model(
    plain, "flavour", signature=signature, pip_requirements=[], serialization_format="cloudpickle"
)
mlflow.pyfunc.save_model("wrapped", python_model=Wrapped(), signature=signature, pip_requirements=[])
for name, model in [("plain.joblib", plain), ("flavour", None), ("wrapped", None)]:
    save(name, model, plain.predict_proba(rows)[:, 1].round(5), "good")
rows.assign(logged=plain.predict(rows)).to_csv("decided.csv", index=False)
json.dump(wanted, sys.stdout)
