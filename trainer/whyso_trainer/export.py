"""Writes a classifier or an encoder as the folder that Whyso reads: model.onnx, tokenizer.json and config.json."""

from pathlib import Path
from typing import Any

import torch


def classifier(model: Any, tokenizer: Any, sample: Any, max_tokens: int, folder: Path) -> None:
    write(model, model.config, tokenizer, sample, max_tokens, folder, "logits")


def encoder(pooled: Any, config: Any, tokenizer: Any, sample: Any, max_tokens: int, folder: Path) -> None:
    """`pooled` gives one vector for each text."""
    write(pooled, config, tokenizer, sample, max_tokens, folder, "sentence_embedding")


def write(model: Any, config: Any, tokenizer: Any, sample: Any, max_tokens: int, folder: Path, output: str) -> None:
    """`sample` should hold padding, or the trace may leave the mask out."""
    names = [name for name in ("input_ids", "attention_mask", "token_type_ids") if name in sample]

    class Positional(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *inputs: Any) -> Any:
            answer = self.model(**dict(zip(names, inputs, strict=True)))
            return answer.logits if output == "logits" else answer

    folder.mkdir(exist_ok=True)
    config.save_pretrained(folder)
    tokenizer.model_max_length = max_tokens
    tokenizer.save_pretrained(folder)
    shortest_and_longest = sample["attention_mask"].sum(1).argsort()[[0, -1]]
    with torch.no_grad():
        torch.onnx.export(
            Positional().eval(),
            tuple(sample[name][shortest_and_longest] for name in names),
            str(folder / "model.onnx"),
            input_names=names,
            output_names=[output],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names} | {output: {0: "batch"}},
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
