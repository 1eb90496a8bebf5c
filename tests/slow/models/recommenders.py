"""Trains a recommender into the working folder, or replays removal sets through its model.py.

usage: recommenders.py als|sequence|replay RATINGS [< REMOVALS]
"""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd

action, ratings = sys.argv[1], pd.read_csv(sys.argv[2], dtype={"userId": str, "movieId": str})
liked = ratings[ratings.rating >= 4].sort_values("timestamp", kind="stable")
liked = liked[liked.groupby("movieId").movieId.transform("size") >= 10]
histories, ids = liked.groupby("userId").movieId.agg(list), sorted(set(liked.movieId))
ids = ["[PAD]", *ids] if action == "sequence" else ids
if action == "replay":
    ids = Path("item_ids.txt").read_text().split()
Path("item_ids.txt").write_text("\n".join(ids))
column = {item: n for n, item in enumerate(ids)}

if action == "als":
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix

    model = AlternatingLeastSquares(factors=16, regularization=1, iterations=8, random_state=1)
    places = pd.factorize(liked.userId)[0], liked.movieId.map(column)
    model.fit(csr_matrix((np.ones(len(liked), np.float32), places)), show_progress=False)
    model.save("als.npz")
elif action == "sequence":
    import torch
    from network import NextItem

    torch.manual_seed(1)
    padded = [torch.tensor([0] * 50 + [column[item] for item in history]) for history in histories]
    windows, network = torch.cat([row.unfold(0, 51, 1) for row in padded]), NextItem(len(ids))
    steps = torch.optim.Adam(network.parameters(), 0.01)
    for batch in torch.randint(len(windows), (400, 256)):
        steps.zero_grad()
        torch.nn.functional.cross_entropy(network(windows[batch, :50]), windows[batch, 50]).backward()
        steps.step()
    torch.save(network.state_dict(), "weights.pt")
else:
    score = runpy.run_path("model.py")["score"]

    def best(history: list[str], seen: list[str]) -> str:
        scores = np.array(score([history])[0])
        scores[[column[item] for item in [*seen, "[PAD]"] if item in column]] = -np.inf
        return ids[scores.argmax()]

    def holds(row: dict) -> bool:
        history = histories[row["user"]]
        left = [item for item in history if item not in row["removed"]]
        return best(history, history) == row["target"] != best(left, history)

    print(json.dumps([holds(row) for row in json.load(sys.stdin)]))
