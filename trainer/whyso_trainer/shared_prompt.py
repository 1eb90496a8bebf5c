"""Has TRL read a pair's prompt once. Left alone it reads it for each of the two replies, and without Triton it also
scores the whole vocabulary at each of its tokens. The loss and its gradient are the same either way."""

from typing import Any

import torch
from trl.trainer.dpo_trainer import DataCollatorForPreference


class Collator(DataCollatorForPreference):
    """For one pair at a time. The rows begin at the prompt's last token, and the rest of it goes apart."""

    def torch_call(self, examples: list[dict[str, Any]]) -> dict[str, Any]:
        (example,) = examples
        *before, last = example["prompt_ids"]
        return super().torch_call([example | {"prompt_ids": [last]}]) | {"prompt_ids": torch.tensor([before])}


def share(model: Any, pad_token_id: int) -> Collator:
    """`model` must keep its past as keys and values. Gradients flow back through them."""
    whole = model.base_model.forward

    def forward(input_ids: Any, attention_mask: Any, prompt_ids: Any, **_: Any) -> Any:
        past = whole(input_ids=prompt_ids, use_cache=True).past_key_values
        past.batch_repeat_interleave(2)
        mask = torch.cat([torch.ones_like(prompt_ids).expand(2, -1), attention_mask], 1)
        return whole(input_ids=input_ids, attention_mask=mask, past_key_values=past, use_cache=True)

    model.base_model.forward = forward
    return Collator(pad_token_id=pad_token_id)
