"""Writes a PEFT LoRA adapter as GGUF, the form in which Ollama takes one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .events import Refusal

Matrix = NDArray[np.float32]

ARCHITECTURES = {"llama": "llama", "mistral": "llama", "qwen2": "qwen2"}
LAYERS = {
    "q_proj": "attn_q",
    "k_proj": "attn_k",
    "v_proj": "attn_v",
    "o_proj": "attn_output",
    "gate_proj": "ffn_gate",
    "up_proj": "ffn_up",
    "down_proj": "ffn_down",
}
PEFT_NAME = re.compile(r"\.layers\.(\d+)\.\w+\.(\w+)\.lora_([AB])\.weight$")


@dataclass(frozen=True)
class Shape:
    architecture: str
    heads: int
    key_heads: int

    @classmethod
    def of(cls, model_type: str, heads: int, key_heads: int) -> "Shape":
        if model_type not in ARCHITECTURES:
            raise Refusal(
                f"Whyso cannot hand an adapter for a {model_type} model to Ollama.",
                f"Choose a base of the type {', '.join(ARCHITECTURES)}, or export the pairs alone and train elsewhere.",
            )
        return cls(ARCHITECTURES[model_type], heads, key_heads)


def interleaved(rows: Matrix, heads: int) -> Matrix:
    """Transformers rotates a head's first half against its second; GGUF's Llama rotates neighbours."""
    size = len(rows) // heads
    order = [head * size + at // 2 + at % 2 * (size // 2) for head in range(heads) for at in range(size)]
    return rows[order]


def tensors(weights: Mapping[str, Matrix], shape: Shape) -> dict[str, Matrix]:
    rotated = {"q_proj": shape.heads, "k_proj": shape.key_heads} if shape.architecture == "llama" else {}
    named = {}
    for name, matrix in weights.items():
        found = PEFT_NAME.search(name)
        if not found:
            raise ValueError(f"{name} is no LoRA weight of a layer")
        block, layer, half = found.groups()
        rows = interleaved(matrix, rotated[layer]) if half == "B" and layer in rotated else matrix
        named[f"blk.{block}.{LAYERS[layer]}.weight.lora_{half.lower()}"] = rows
    return named


def write(weights: Mapping[str, Matrix], shape: Shape, alpha: float, path: Path) -> None:
    from gguf import GGUFWriter

    writer = GGUFWriter(path, shape.architecture)
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    writer.add_float32("adapter.lora.alpha", alpha)
    for name, matrix in tensors(weights, shape).items():
        writer.add_tensor(name, np.ascontiguousarray(matrix))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
