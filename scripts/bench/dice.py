"""Runs dice-ml's random search for scripts/bench/recourse.mjs, and prints its time and costs as JSON.

Arguments: the table, the ONNX model, and as JSON the rows and the features that may change.
"""

import json
import sys
import time
from typing import Any

import dice_ml
import numpy as np
import onnxruntime
import pandas as pd

NAMES = (
    "age workclass fnlwgt education education-num marital-status occupation relationship race sex "
    "capital-gain capital-loss hours-per-week native-country income"
)
NUMBERS = ["age", "education-num", "capital-gain", "capital-loss", "hours-per-week"]


class Pipeline:
    """The exported pipeline, with the methods that dice-ml calls. So both sides ask the same model."""

    def __init__(self, path: str, columns: list[str]) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(path, options)
        self.columns = columns

    def predict_proba(self, rows: Any) -> Any:
        feed = {
            name.replace("-", "_"): rows[[name]].to_numpy(dtype=np.float32 if name in NUMBERS else object)
            for name in self.columns
        }
        return np.array([[row["<=50K"], row[">50K"]] for row in self.session.run(None, feed)[1]])

    def predict(self, rows: Any) -> Any:
        return self.predict_proba(rows).argmax(axis=1)


def main() -> None:
    table = pd.read_csv(sys.argv[1], names=NAMES.split(), skipinitialspace=True).drop(columns=["fnlwgt", "education"])
    table["income"] = (table["income"] == ">50K").astype(int)
    people, (rows, features) = table.drop(columns="income"), map(json.loads, sys.argv[3:5])
    model = Pipeline(sys.argv[2], list(people.columns))
    data = dice_ml.Data(dataframe=table, continuous_features=NUMBERS, outcome_name="income")
    dice = dice_ml.Dice(data, dice_ml.Model(model=model, backend="sklearn"), method="random")
    spans = {name: table[name].max() - table[name].min() for name in NUMBERS}
    seconds, costs = [], []
    for row in rows:
        before, start = people.iloc[[row]], time.process_time()
        found = dice.generate_counterfactuals(
            before, total_CFs=1, desired_class=1, features_to_vary=features, random_seed=7
        ).cf_examples_list[0]
        seconds.append(time.process_time() - start)
        after = found.final_cfs_df if found.final_cfs_df_sparse is None else found.final_cfs_df_sparse
        steps = [(name, before[name].iloc[0], after[name].iloc[0]) for name in features]
        costs.append(sum(abs(float(b) - a) / spans[name] if name in spans else float(a != b) for name, a, b in steps))
    print(json.dumps({"seconds": seconds, "costs": costs}))


if __name__ == "__main__":
    main()
