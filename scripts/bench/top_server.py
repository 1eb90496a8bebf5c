"""Serves a multi-hot ONNX recommender's best items: top_server.py MODEL ITEM_IDS

It prints its address. At /order the lists have no scores, and at any other path they do.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import onnxruntime

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(sys.argv[1], options)
ids = Path(sys.argv[2]).read_text().split()
column = {item: at for at, item in enumerate(ids)}


def multi_hot(lists: list[list[str]]) -> np.ndarray:
    rows = np.zeros((len(lists), len(ids)), dtype=np.float32)
    for row, items in zip(rows, lists, strict=True):
        row[[column[item] for item in items if item in column]] = 1
    return rows


class Top(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        scores = session.run(None, {session.get_inputs()[0].name: multi_hot(request["histories"])})[0]
        scores[multi_hot(request["exclude"]) > 0] = -np.inf
        best = np.argsort(-scores, axis=1)[:, : request["top"]]
        lists = [
            [{"item": ids[at]} if self.path == "/order" else {"item": ids[at], "score": float(row[at])} for at in top]
            for row, top in zip(scores, best, strict=True)
        ]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"top": lists}).encode())

    def log_message(self, *_: object) -> None:
        pass


server = HTTPServer(("127.0.0.1", 0), Top)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
