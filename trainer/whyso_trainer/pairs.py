"""Fine-tunes an encoder that reads two replies at once and says whether they share a strategy (Yang, Chen and Fang
2024). A few thousand replies teach little by same and different alone, so it also learns to name each side's
strategy. That comes first, and from there it is trained once on each set of pairs."""

import copy
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from transformers import AutoModel, set_seed
from transformers.modeling_outputs import SequenceClassifierOutput

from . import export, machine, schedule, vocabulary
from .events import Events, Refusal
from .jobs import PairJob

Two = Sequence[int]
HEAD_RATE = 2e-3
SMOOTHING = 0.1
SECOND_RATE = 0.3
"""Of the job's rate, for the sets of pairs."""
CHECKED = 8


class CrossEncoder(torch.nn.Module):
    def __init__(self, base: str, classes: int, separator: int) -> None:
        super().__init__()
        self.model: Any = AutoModel.from_pretrained(
            base, attn_implementation="eager", dtype=torch.float32, trust_remote_code=False
        )
        self.model.get_input_embeddings().requires_grad_(False)
        self.separator = separator
        width = self.model.config.hidden_size
        self.heads = torch.nn.ModuleDict(
            {"strategy": torch.nn.Linear(width, classes), "pair": torch.nn.Linear(width + 1, 1)}
        )
        # At first the answer is the odds that both sides have one strategy, against those of a random pair.
        with torch.no_grad():
            self.heads["pair"].weight.zero_()[0, 0] = 1.0
            self.heads["pair"].bias.fill_(1.5)

    def read(self, **inputs: Any) -> tuple[Any, Any]:
        """The log-odds that the two are alike, and the logits of each side's strategy."""
        states = self.model(**inputs).last_hidden_state.float()
        ends = (inputs["input_ids"] == self.separator).long()
        is_second = ((ends.cumsum(1) - ends) > 0).float()
        sides = torch.stack([1 - is_second, is_second], 1) * inputs["attention_mask"].float().unsqueeze(1)
        with torch.autocast(states.device.type, enabled=False):
            pooled = sides @ states / sides.sum(2, keepdim=True).clamp(min=1)
            strategies = self.heads["strategy"](pooled)
            chances = strategies.softmax(2)
            same = (chances[:, 0] * chances[:, 1]).sum(1, keepdim=True).clamp(1e-6, 1 - 1e-6)
            features = [(same / (1 - same)).log(), pooled[:, 0] * pooled[:, 1] / pooled.shape[2] ** 0.5]
            return self.heads["pair"](torch.cat(features, 1)), strategies

    def forward(self, **inputs: Any) -> Any:
        odds = self.read(**inputs)[0]
        return SequenceClassifierOutput(logits=torch.cat([torch.zeros_like(odds), odds], 1))


class Lesson:
    def __init__(self, job: PairJob, events: Events) -> None:
        self.job, self.events, self.on = job, events, machine.best()
        self.chance = random.Random(job.seed)
        self.tokenizer = vocabulary.load(job.base, job.texts)
        if self.tokenizer.sep_token_id is None:
            raise Refusal(f"The model in {job.base} has no token that parts two texts.", "Choose one of BERT's kind.")

    def encode(self, pairs: Sequence[Sequence[str]]) -> Any:
        firsts, seconds = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        return self.tokenizer(
            firsts, seconds, padding=True, truncation=True, max_length=self.job.max_tokens, return_tensors="pt"
        )

    def batches(self, pairs: Sequence[Two]) -> list[list[Two]]:
        texts = self.job.texts
        return schedule.by_length(pairs, self.job.batch, self.chance, lambda two: sum(len(texts[at]) for at in two))

    def each_once(self) -> list[Two]:
        order = self.chance.sample(range(len(self.job.texts)), len(self.job.texts))
        return list(zip(order[::2], order[1::2], strict=False))

    def fit(self, model: CrossEncoder, batches: list[list[Two]], stage: str, *, on_pairs: bool) -> None:
        factor = SECOND_RATE if on_pairs else 1.0
        weights = [weight for weight in model.model.parameters() if weight.requires_grad]
        groups = [
            {"params": weights, "lr": factor * self.job.rate},
            {"params": list(model.heads.parameters()), "lr": factor * HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.01, fused=True)
        rates = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: schedule.rate_factor(step, len(batches)))
        model.train()
        for done, batch in enumerate(batches):
            self.events.progress(stage, done, len(batches))
            labels = torch.tensor([[self.job.labels[at] for at in two] for two in batch], device=self.on.device)
            inputs = self.encode([[self.job.texts[at] for at in two] for two in batch]).to(self.on.device)
            with torch.autocast(self.on.device, torch.bfloat16, enabled=self.on.bf16):
                odds, strategies = model.read(**inputs)
            loss = cross_entropy(strategies.flatten(0, 1), labels.flatten(), label_smoothing=SMOOTHING)
            if on_pairs:
                loss = loss + binary_cross_entropy_with_logits(odds[:, 0], (labels[:, 0] == labels[:, 1]).float())
            if not torch.isfinite(loss):
                raise Refusal("The loss ceased to be a number.", "Choose another model for `pair_encoder`.")
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            rates.step()

    def test(self, model: CrossEncoder) -> list[float]:
        """The chance that each of the job's test pairs is alike. The job does not say which are."""
        tests, size = self.job.tests, 4 * self.job.batch
        order = sorted(range(len(tests)), key=lambda at: sum(map(len, tests[at])))
        chances: dict[int, float] = {}
        model.eval()
        with torch.no_grad(), torch.autocast(self.on.device, torch.bfloat16, enabled=self.on.bf16):
            for start in range(0, len(order), size):
                self.events.progress("Testing", start, len(order))
                some = order[start : start + size]
                odds = model.read(**self.encode([tests[at] for at in some]).to(self.on.device))[0]
                chances.update(zip(some, odds[:, 0].sigmoid().tolist(), strict=True))
        return [chances[at] for at in range(len(tests))]


def train(job: PairJob, folder: Path, events: Events) -> dict[str, Any]:
    set_seed(job.seed)
    events.progress("Loading the model")
    lesson = Lesson(job, events)
    start = CrossEncoder(job.base, max(job.labels) + 1, lesson.tokenizer.sep_token_id).to(lesson.on.device)
    batches = [batch for _ in range(job.epochs) for batch in lesson.batches(lesson.each_once())]
    lesson.fit(start, batches, "Learning the strategies", on_pairs=False)

    models = [copy.deepcopy(start) for _ in job.trainings]
    for model, pairs in zip(models, job.trainings, strict=True):
        lesson.fit(model, lesson.batches(pairs), "Learning from pairs", on_pairs=True)
    chances = [lesson.test(model) for model in models]

    events.progress("Exporting to ONNX")
    model, config = models[job.kept].to("cpu").eval(), models[job.kept].model.config
    config.id2label, config.label2id = {0: "different", 1: "same"}, {"different": 0, "same": 1}
    checked = [[job.texts[at] for at in two] for two in job.trainings[job.kept][:CHECKED]]
    with torch.no_grad():
        odds = [model.read(**lesson.encode([pair]))[0].item() for pair in checked]
    sample = lesson.encode([["A text.", "Another."], ["A longer text, so that the other is padded.", "And one more."]])
    export.write(model, config, lesson.tokenizer, sample, job.max_tokens, folder / "model", "logits")
    return {"chances": chances, "checked": list(zip(checked, odds, strict=True))}
