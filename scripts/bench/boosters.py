"""`boosters.py SCORER LENDER SCRATCH`: CPU µs a row on one thread, in Whyso and in each model's own library."""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import lightgbm
import numpy as np
import onnxruntime
import pandas as pd
import xgboost

ROWS = 20_000
scorer, lender, scratch = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
random = np.random.default_rng(0)
model = lightgbm.Booster(model_file=lender / "model.txt")
table = pd.read_csv(lender / "applicants.csv")[model.feature_name()].to_numpy(float)
mixed = random.permuted(table[random.integers(len(table), size=ROWS)], axis=0)
outcomes = random.random(ROWS) < model.predict(mixed)
# As in a search: runs of 500 rows that differ from one person in about three columns.
alike = np.where(random.random(mixed.shape) < 0.15, mixed, table[: ROWS // 500].repeat(500, axis=0))


def report(name: str, path: Path, predict: Callable[[np.ndarray], object], rows: np.ndarray = mixed) -> None:
    rows.astype("<f8").tofile(scratch / "rows")
    ours = float(subprocess.check_output([scorer, path, scratch / "rows"])) / ROWS * 1e6
    theirs = min(timeit.repeat(partial(predict, rows), timer=time.process_time, number=1, repeat=3)) / ROWS * 1e6
    print(f"{name:42} {theirs:6.2f} µs, Whyso {ours:5.2f} µs: {theirs / ours:4.1f} times", flush=True)


options = onnxruntime.SessionOptions()
options.intra_op_num_threads, options.log_severity_level = 1, 3
session = onnxruntime.InferenceSession(lender / "model.onnx", options)
for name, rows in [("ONNX Runtime, the lender", mixed), ("ONNX Runtime, the lender, rows alike", alike)]:
    report(name, lender / "model.txt", lambda rows: session.run(None, {"applicant": rows.astype("f4")}), rows)
report("LightGBM, the lender", lender / "model.txt", partial(model.predict, num_threads=1))
settings = {"objective": "binary", "num_leaves": 255, "num_threads": 1, "verbose": -1}
large = lightgbm.train(settings, lightgbm.Dataset(mixed, outcomes), 100).save_model(scratch / "model.txt")
report("LightGBM, 100 trees of 255 leaves", scratch / "model.txt", partial(large.predict, num_threads=1))
for depth in [3, 6, 10]:
    settings = {"objective": "binary:logistic", "max_depth": depth, "eta": 0.05, "nthread": 1}
    booster = xgboost.train(settings, xgboost.DMatrix(mixed, outcomes), 200)
    booster.save_model(scratch / "model.ubj")
    report(f"XGBoost, 200 trees of depth {depth}", scratch / "model.ubj", booster.inplace_predict)
