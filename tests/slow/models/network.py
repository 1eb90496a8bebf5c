"""A small sequence model, which predicts the next item."""

import torch


class NextItem(torch.nn.Module):
    def __init__(self, items: int) -> None:
        super().__init__()
        self.items = torch.nn.Embedding(items, 32, padding_idx=0)
        self.mix = torch.nn.Linear(32, 32)
        self.places = torch.nn.Parameter(torch.linspace(0.2, 1, 50)[:, None])
        self.scores = torch.nn.Linear(32, items)

    def forward(self, histories: torch.Tensor) -> torch.Tensor:
        return self.scores(torch.tanh(self.mix((self.items(histories) * self.places).sum(1) / 7)))
