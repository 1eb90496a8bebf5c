"""`wide.py WHYSO SCRATCH`: audits ten simulated people with 20 and with 200 free columns."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

WIDTH = 200
whyso, scratch = sys.argv[1], Path(sys.argv[2])
random = np.random.default_rng(0)
names = [f"x{at}" for at in range(WIDTH)]
people, first = random.integers(0, 1000, (2000, WIDTH)), random.normal(0, 3e-4, (WIDTH, 8))
weights = {"first": first, "shift": -500 * first.sum(axis=0), "second": np.ones((8, 1))}
granted = np.tanh(people @ first + weights["shift"]).sum(axis=1) + random.normal(0, 1, len(people)) > 0
header = ",".join([*names, "granted"])
np.savetxt(scratch / "people.csv", np.c_[people, granted], "%d", ",", header=header, comments="")

steps = [
    ("Gemm", ["row", "first", "shift"], "sums"),
    ("Tanh", ["sums"], "hidden"),
    ("MatMul", ["hidden", "second"], "logit"),
]
row, logit = (helper.make_tensor_value_info(name, 1, [None, width]) for name, width in [("row", WIDTH), ("logit", 1)])
nodes = [helper.make_node(operator, inputs, [output]) for operator, inputs, output in steps]
tensors = [numpy_helper.from_array(values.astype("f4"), name) for name, values in weights.items()]
graph = helper.make_graph(nodes, "network", [row], [logit], tensors)
onnx.save(helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)]), scratch / "network.onnx")

for model in ["network.onnx", "logistic"]:
    for free in [20, WIDTH]:
        keys = f"table = 'people.csv'\nmodel = '{model}'\noutcome = 'granted'\nwanted = '1'\npeople = 10\n"
        features = "".join(f"features.{name} = {{}}\n" for name in names[:free])
        (scratch / "plan.toml").write_text(f"[recourse]\n{keys}{features}")
        project = scratch / f"{model}-{free}"
        command = [whyso, "audit", str(scratch / "plan.toml"), "--project", str(project)]
        audit = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        usage = os.wait4(audit.pid, 0)[2]
        rows = [
            json.loads(line) for line in subprocess.check_output([whyso, "export", project, "recourses"]).splitlines()
        ]
        costs, proved = [row["cost"] for row in rows if row["cost"]], sum(row["optimal"] for row in rows)
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        found = f"{len(costs)} found, {proved} proved, mean cost {np.mean(costs):.3f}"
        print(
            f"{model}, {free} free: {usage.ru_utime + usage.ru_stime:.1f} CPU s, {megabytes:.0f} MB; {found}",
            flush=True,
        )
