"""Fits seeded random pipelines, audits each export, and prints a line of JSON on how Whyso's decisions compare."""

import argparse
import json
import subprocess
import warnings
from pathlib import Path
from typing import Any

import models
import numpy as np
import tables
from sklearn.pipeline import make_pipeline


def fit(seed: int, folder: Path) -> tuple[str, list[str], set[int]]:
    """Writes a table, a model and a plan. Gives what they are, the table's columns, and the library's refused rows."""
    random = np.random.default_rng(seed)
    estimator = models.choose(random, list(models.choose(random, [models.BOOSTERS, models.ESTIMATORS])))
    data = tables.draw(random, blank_numbers=random.random() < 0.6)
    prepared = models.choose(random, models.PREPARATIONS)(random, data, estimator, folder)
    outcomes, wanted = data.outcomes, data.wanted
    if estimator == "xgboost":
        classes, outcomes = np.unique(outcomes, return_inverse=True)
        wanted = classes.tolist().index(wanted)
    model = make_pipeline(*prepared.steps, models.ESTIMATORS[estimator]()).fit(prepared.given, outcomes)
    (folder / "model.onnx").write_bytes(models.export(model, prepared, random))

    table, keys = prepared.table.copy(), prepared.keys | {"wanted": str(wanted).strip()}
    granted = model.predict(prepared.given) == wanted
    # skl2onnx doubles a discriminant's log-odds, so its file and the library agree only on the label.
    if hasattr(model, "predict_proba") and random.random() < 0.3 and estimator != "discriminant":
        keys["threshold"] = models.choose(random, [0.3, 0.4, 0.6, 0.7])
        granted = model.predict_proba(prepared.given)[:, model.classes_.tolist().index(wanted)] >= keys["threshold"]
    if random.random() < 0.4:
        keys["id"] = "applicant"
        table.insert(0, "applicant", [f"{row:05}" for row in range(len(table))])
    if random.random() < 0.4:
        keys["outcome"] = "repaid"
        table["repaid"] = outcomes
    keys |= {"table": tables.save(table, folder, random), "model": "model.onnx", "people": len(table), "budget": 1}
    lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    free = f"features.{json.dumps(data.numbers[0])} = {{}}"
    (folder / "plan.toml").write_text("\n".join(["[recourse]", *lines, "simulated = true", free, ""]))
    return f"{estimator}, {prepared.how}", list(data.people), set(np.flatnonzero(~granted).tolist())


def compare(seed: int, folder: Path, program: str) -> dict[str, Any]:
    what, columns, refused = fit(seed, folder)

    def whyso(*arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True, check=False)

    audit = whyso("audit", "plan.toml", "--project", "project")
    if audit.returncode != 0:
        message = " ".join(audit.stderr.split("error: ", 1)[-1].split())
        causes = [f'"{name}' for name in columns] + ([] if refused else ["to no row"])
        is_named = audit.returncode == 2 and any(cause in message for cause in causes)
        return {"seed": seed, "what": what, "result": "refused" if is_named else "failed", "detail": message}
    audited = {json.loads(line)["row"] for line in whyso("export", "project", "recourses").stdout.splitlines()}
    rows = sorted(audited ^ refused)
    return {"seed": seed, "what": what, "result": "differs" if rows else "equal", "detail": f"rows {rows}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("whyso")
    parser.add_argument("scratch", type=Path)
    parser.add_argument("seeds", type=int, nargs="+")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for seed in arguments.seeds:
        folder = arguments.scratch / str(seed)
        folder.mkdir(parents=True)
        print(json.dumps(compare(seed, folder, arguments.whyso)), flush=True)


if __name__ == "__main__":
    main()
