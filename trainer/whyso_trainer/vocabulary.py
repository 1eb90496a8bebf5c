"""Loads a tokenizer, and refuses one that can't read. Without its vocabulary's files, transformers makes one
of the special tokens alone, and says nothing."""

from collections.abc import Sequence
from typing import Any

from .events import Refusal

TRIED = 200
CURE = (
    "Choose a model for the texts' language, with tokenizer.json or its vocab.txt, or vocab.json and merges.txt. "
    "If Whyso fetched it, delete its folder and it is fetched again."
)


def load(base: str, texts: Sequence[str]) -> Any:
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(base, trust_remote_code=False)
    except (OSError, ValueError, TypeError, ImportError) as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise Refusal(f"The tokenizer in {base} can't be loaded: {cause}.", CURE) from error
    require_reading(tokenizer, base, texts)
    return tokenizer


def require_reading(tokenizer: Any, base: str, texts: Sequence[str]) -> None:
    special = set(tokenizer.all_special_ids)
    tried = texts[:: max(1, len(texts) // TRIED)]
    ids = [one for text in tried for one in tokenizer.encode(text, add_special_tokens=False)]
    if texts and 2 * sum(one not in special for one in ids) <= len(ids):
        raise Refusal(f"The vocabulary in {base} is missing, or knows fewer than half of the texts' tokens.", CURE)
