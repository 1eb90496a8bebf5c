"""Loads a language model as TRL does, and so takes any that it takes."""

import sys
from collections.abc import Sequence
from typing import Any

from trl.trainer.utils import create_model_from_path

from . import vocabulary
from .events import Refusal
from .machine import Machine

# Whyso asks a narrator not to think, so it is tuned as it will be asked.
TEMPLATE: dict[str, Any] = {"enable_thinking": False}


def load(base: str, texts: Sequence[str], on: Machine) -> tuple[Any, Any]:
    """The model, and its tokenizer, which must be able to read `texts`."""
    tokenizer = vocabulary.load(base, texts)
    if not tokenizer.chat_template:
        raise Refusal("The base model has no chat template.", "Choose its instruction-tuned version.")
    try:
        # The base is frozen, so it can be held in half the memory. An adapter stays in float32.
        dtype = "bfloat16" if on.bf16 else "float32"
        model = create_model_from_path(base, dtype=dtype, device_map=None, trust_remote_code=False)
    except (OSError, ValueError, TypeError) as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        hint = "Choose one that transformers runs without code of its own, with safetensors weights."
        raise Refusal(f"The model in {base} can't be loaded: {cause}.", hint) from error
    if not model.can_generate() or model.config.is_encoder_decoder:
        raise Refusal(f"The model in {base} is no causal language model.", "Choose the one that narrated.")
    return model.to(on.device), tokenizer


def context_length(model: Any) -> int:
    """Beyond it a model with learned positions crashes, and others write nonsense. A recurrent one has none."""
    return getattr(model.config.get_text_config(), "max_position_embeddings", None) or sys.maxsize
