"""Writes a PEFT LoRA adapter as GGUF, the form in which Ollama and llama.cpp take one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

# From the type of a model's text part to GGUF's name for it.
ARCHITECTURES = {
    "llama": "llama",
    "mistral": "llama",
    "ministral": "llama",
    "ministral3": "mistral3",
    "qwen2": "qwen2",
    "qwen3": "qwen3",
    "gemma2": "gemma2",
    "gemma3_text": "gemma3",
}
ROTATING_NEIGHBOURS = {"llama", "mistral3"}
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
    def of(cls, config: Any) -> "Shape | None":
        """None for a kind of model whose layers' names in GGUF are not known here."""
        if config.model_type not in ARCHITECTURES:
            return None
        return cls(ARCHITECTURES[config.model_type], config.num_attention_heads, config.num_key_value_heads)


def interleaved(rows: Matrix, heads: int) -> Matrix:
    """Transformers rotates a head's first half against its second; GGUF's Llama rotates neighbours."""
    size = len(rows) // heads
    order = [head * size + at // 2 + at % 2 * (size // 2) for head in range(heads) for at in range(size)]
    return rows[order]


def tensors(weights: Mapping[str, Matrix], shape: Shape) -> dict[str, Matrix]:
    rotated = {"q_proj": shape.heads, "k_proj": shape.key_heads} if shape.architecture in ROTATING_NEIGHBOURS else {}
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
