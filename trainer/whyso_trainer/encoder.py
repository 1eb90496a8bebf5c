"""Fine-tunes an encoder to answer several questions about a text, each by a linear head on its mean-pooled states.
The concept check's explained model, concept predictors and matching encoder are all made so."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModel, set_seed

from . import export, machine, schedule, vocabulary
from .events import Events, Refusal
from .jobs import Answered, EncoderJob

UNKNOWN = -100
HEAD_RATE = 3e-3
CHECKED = 8


class Pooled(torch.nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.model: Any = AutoModel.from_pretrained(
            base, attn_implementation="eager", dtype=torch.float32, trust_remote_code=False
        )
        self.model.get_input_embeddings().requires_grad_(False)

    def forward(self, **inputs: Any) -> Any:
        mask = inputs["attention_mask"].unsqueeze(-1).to(torch.float32)
        return (self.model(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)


def loss_of(logits: Any, rows: Sequence[Answered], heads: list[int]) -> Any:
    """The cross-entropy of the answers that are known."""
    known = [[UNKNOWN if value is None else value for value in row.values] for row in rows]
    answers = torch.tensor(known, device=logits.device)
    losses = [
        torch.nn.functional.cross_entropy(part, answers[:, at], ignore_index=UNKNOWN, reduction="sum")
        for at, part in enumerate(logits.float().split(heads, dim=1))
    ]
    return torch.stack(losses).sum() / len(rows)


def train(job: EncoderJob, folder: Path, events: Events) -> dict[str, Any]:
    set_seed(job.seed)
    events.progress("Loading the model")
    on = machine.best()
    tokenizer = vocabulary.load(job.base, [row.text for row in job.rows])
    encoder = Pooled(job.base).to(on.device)
    head = torch.nn.Linear(encoder.model.config.hidden_size, sum(job.heads)).to(on.device)

    def encode(texts: list[str]) -> Any:
        return tokenizer(texts, padding=True, truncation=True, max_length=job.max_tokens, return_tensors="pt")

    chance = random.Random(job.seed)
    batches = [batch for _ in range(job.epochs) for batch in schedule.by_length(job.rows, job.batch, chance)]
    weights = [weight for weight in encoder.parameters() if weight.requires_grad]
    groups = [{"params": weights, "lr": job.rate}, {"params": list(head.parameters()), "lr": HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: schedule.rate_factor(step, len(batches)))
    encoder.train()
    for done, batch in enumerate(batches):
        events.progress("Training", done, len(batches))
        with torch.autocast(on.device, torch.bfloat16, enabled=on.bf16):
            logits = head(encoder(**encode([row.text for row in batch]).to(on.device)))
        loss = loss_of(logits, batch, job.heads)
        if not torch.isfinite(loss):
            raise Refusal("The loss ceased to be a number.", "Choose another model for `fine_tune`.")
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()

    events.progress("Exporting to ONNX")
    encoder.to("cpu").eval()
    with torch.no_grad():
        states = [encoder(**encode([row.text]))[0].tolist() for row in job.rows[:CHECKED]]
    sample = encode(["A text.", "A text that is longer than the other, so that the other is padded."])
    export.encoder(encoder, encoder.model.config, tokenizer, sample, job.max_tokens, folder / "model")
    return {"weights": head.weight.tolist(), "bias": head.bias.tolist(), "states": states}
