"""The lender in each form that Python keeps a model in, and LightGBM's own word on recourses.

usage: lender.py save LENDER_DIR | lender.py judge LENDER_DIR < RECOURSES
"""

import json
import pickle
import sys
from pathlib import Path

import joblib
import lightgbm
import pandas as pd

action, folder = sys.argv[1], Path(sys.argv[2])
booster = lightgbm.Booster(model_file=folder / "model.txt")
people = pd.read_csv(folder / "applicants.csv", index_col="id")[booster.feature_name()].astype(float)

if action == "save":
    import mlflow

    Path("model.pkl").write_bytes(pickle.dumps(booster))
    joblib.dump(booster, "model.joblib", compress=3)
    signature = mlflow.models.infer_signature(people, booster.predict(people))
    mlflow.lightgbm.save_model(booster, "mlflow", signature=signature, pip_requirements=[])
else:
    refused = list(people.index[booster.predict(people) < 0.8])
    found = [row for row in json.load(sys.stdin) if row["status"] == "found"]
    after = pd.DataFrame([{**people.loc[row["id"]], **row["changes"]} for row in found])
    print(json.dumps({"refused": refused, "least": booster.predict(after).min()}))
