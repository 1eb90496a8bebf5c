"""One trial of direct preference optimisation (Rafailov et al. 2023), with LoRA (Hu et al. 2022) on all linear
layers."""

import math
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from peft import LoraConfig, get_peft_model_state_dict
from transformers import AutoConfig, AutoModelForCausalLM, TrainerCallback, set_seed
from trl import DPOConfig, DPOTrainer

from . import adapter, machine, vocabulary
from .events import Events, Refusal
from .jobs import NarratorJob


class Reporter(TrainerCallback):
    def __init__(self, events: Events) -> None:
        self.events = events

    def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.events.progress("Training", state.global_step, state.max_steps)


def train(job: NarratorJob, folder: Path, events: Events) -> dict[str, Any]:
    set_seed(job.seed)
    events.progress("Loading the model")
    on = machine.best()
    config = AutoConfig.from_pretrained(job.base, trust_remote_code=False)
    heads = getattr(config, "num_attention_heads", 1)
    shape = adapter.Shape.of(config.model_type, heads, getattr(config, "num_key_value_heads", heads))
    tokenizer = vocabulary.load(job.base, [pair["chosen"][-1]["content"] for pair in job.pairs])
    if not tokenizer.chat_template:
        raise Refusal("The base model has no chat template.", "Choose its instruction-tuned version.")
    # The base is frozen, so it can be held in half the memory. The adapter stays in float32.
    model = AutoModelForCausalLM.from_pretrained(job.base, dtype=torch.bfloat16 if on.bf16 else torch.float32)

    alpha = 2 * job.rank
    settings = DPOConfig(
        output_dir=str(folder),
        seed=job.seed,
        num_train_epochs=job.epochs,
        learning_rate=job.rate,
        beta=job.beta,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=job.batch,
        max_length=None,
        bf16=on.bf16,
        use_cpu=on.device == "cpu",
        gradient_checkpointing=model.num_parameters() > 1e9,
        logging_steps=1,
        logging_nan_inf_filter=False,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    trainer: Any = DPOTrainer(
        model,
        args=settings,
        train_dataset=Dataset.from_list(job.pairs),
        processing_class=tokenizer,
        peft_config=LoraConfig(r=job.rank, lora_alpha=alpha, target_modules="all-linear", task_type="CAUSAL_LM"),
        callbacks=[Reporter(events)],
    )
    loss = trainer.train().training_loss
    if not math.isfinite(loss):
        raise Refusal("The loss ceased to be a number.", "Check that the base model's weights are sound.")

    events.progress("Writing the adapter")
    trainer.model.save_pretrained(folder / "adapter")
    weights = {name: value.float().cpu().numpy() for name, value in get_peft_model_state_dict(trainer.model).items()}
    adapter.write(weights, shape, alpha, folder / "adapter" / "adapter.gguf")
    return {"device": on.name, "loss": loss}
