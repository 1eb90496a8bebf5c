"""Fine-tunes an encoder to say yes or no, as Cahlik, Mohammadi, Alves, Kordik and Zangerle (2026) did with
ModernBERT (Warner et al. 2024), and keeps the epoch that does best on the validation rows."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, set_seed

from . import export, machine, schedule, vocabulary
from .events import Events, Refusal
from .jobs import Example, JudgeJob

LABELS = {0: "no", 1: "yes"}


@dataclass(frozen=True)
class Epoch:
    training_loss: float
    validation_loss: float
    validation_accuracy: float


class Classifier:
    def __init__(self, job: JudgeJob, on: machine.Machine) -> None:
        self.on = on
        self.max_tokens = job.max_tokens
        self.tokenizer = vocabulary.load(job.base, [row.text for row in job.train])
        self.model: Any = AutoModelForSequenceClassification.from_pretrained(
            job.base,
            id2label=LABELS,
            label2id={name: at for at, name in LABELS.items()},
            problem_type="single_label_classification",
            trust_remote_code=False,
            ignore_mismatched_sizes=True,
            attn_implementation="eager",
            dtype=torch.float32,
        ).to(on.device)
        # The table is a quarter of the optimiser's work, and is trained only in the paper's setting.
        self.model.get_input_embeddings().requires_grad_(not job.made)

    def encode(self, rows: Sequence[Example]) -> Any:
        items = None if rows[0].item is None else [row.item for row in rows]
        texts = [row.text for row in rows]
        return self.tokenizer(
            texts, items, padding=True, truncation=True, max_length=self.max_tokens, return_tensors="pt"
        )

    def grade(self, rows: Sequence[Example]) -> tuple[Any, int]:
        """The mean loss, and how many rows are right."""
        labels = torch.tensor([int(row.label) for row in rows], device=self.on.device)
        with torch.autocast(self.on.device, torch.bfloat16, enabled=self.on.bf16):
            logits = self.model(**self.encode(rows).to(self.on.device)).logits.float()
        return torch.nn.functional.cross_entropy(logits, labels), int((logits.argmax(1) == labels).sum())

    def validate(self, rows: Sequence[Example], size: int) -> tuple[float, float]:
        self.model.eval()
        loss, right = 0.0, 0
        with torch.no_grad():
            for at in range(0, len(rows), size):
                batch = rows[at : at + size]
                mean, count = self.grade(batch)
                loss, right = loss + float(mean) * len(batch), right + count
        return loss / len(rows), right / len(rows)


def train(job: JudgeJob, folder: Path, events: Events) -> dict[str, Any]:
    set_seed(job.seed)
    events.progress("Loading the model")
    classifier = Classifier(job, machine.best())
    model = classifier.model
    events.note(f"Training on the {classifier.on.name}.")

    plan = schedule.epochs(job)
    steps = sum(map(len, plan))
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=job.rate, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: schedule.rate_factor(step, steps))

    history: list[Epoch] = []
    done, kept, kept_weights = 0, 0, []
    for batches in plan:
        model.train()
        total = 0.0
        for batch in batches:
            events.progress("Training", done, steps)
            loss, _ = classifier.grade(batch)
            if not torch.isfinite(loss):
                raise Refusal("The loss ceased to be a number.", "Train again with a lower rate.")
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            rates.step()
            done, total = done + 1, total + loss.item()
        epoch = Epoch(total / len(batches), *classifier.validate(job.validation, job.batch))
        history.append(epoch)
        events.note(f"Epoch {len(history)}: {epoch.validation_accuracy:.1%} of the validation rows are right.")
        if epoch is max(history, key=lambda each: (each.validation_accuracy, -each.validation_loss)):
            kept, kept_weights = len(history), [weight.detach().to("cpu", copy=True) for weight in weights]

    events.progress("Exporting to ONNX")
    del optimiser, rates
    model.to("cpu").eval()
    with torch.no_grad():
        for weight, value in zip(weights, kept_weights, strict=True):
            weight.copy_(value)
        logits = [model(**classifier.encode([row])).logits[0].tolist() for row in job.validation]
    export.classifier(model, classifier.tokenizer, classifier.encode(job.validation), job.max_tokens, folder / "model")
    return {
        "device": classifier.on.name,
        "epochs": [asdict(epoch) for epoch in history],
        "kept_epoch": kept,
        "logits": logits,
    }
