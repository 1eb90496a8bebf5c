"""One trial of direct preference optimisation (Rafailov et al. 2023), with LoRA (Hu et al. 2022) on all linear
layers. It writes the adapter as PEFT and vLLM read it, and as GGUF where it can."""

import math
from pathlib import Path
from typing import Any

from datasets import Dataset
from peft import LoraConfig, get_peft_model_state_dict
from transformers import TrainerCallback, set_seed
from trl import DPOConfig, DPOTrainer

from . import adapter, causal, machine, shared_prompt
from .events import Events, Refusal
from .jobs import NarratorJob

# No image or sound passes through these, and vLLM takes no adapter for them.
NOT_TEXT = r".*(vision|visual|audio|multi_modal).*"


class Reporter(TrainerCallback):
    def __init__(self, events: Events) -> None:
        self.events = events

    def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.events.progress("Training", state.global_step, state.max_steps)


def require_room(job: NarratorJob, tokenizer: Any, context: int) -> None:
    chats = [pair["prompt"] + pair[reply] for pair in job.pairs for reply in ("chosen", "rejected")]
    longest = max(map(len, tokenizer.apply_chat_template(chats, return_dict=False, **causal.TEMPLATE)))
    if longest > context:
        message = f"A prompt and its reply take {longest} tokens, and the base model reads {context} at most."
        raise Refusal(message, "Give the narrator a shorter prompt, or choose a model with a longer context.")


def train(job: NarratorJob, folder: Path, events: Events) -> dict[str, Any]:
    set_seed(job.seed)
    events.progress("Loading the model")
    on = machine.best()
    model, tokenizer = causal.load(job.base, [pair["chosen"][-1]["content"] for pair in job.pairs], on)
    require_room(job, tokenizer, causal.context_length(model))

    shape, is_large = adapter.Shape.of(model.config.get_text_config()), model.num_parameters() > 1e9
    # Checkpointing, which saves a large model's memory, keeps no past to share.
    shares = shape and on.device == "cpu" and not is_large

    alpha = 2 * job.rank
    losses = {"sigmoid": 1.0} | ({"sft": job.imitation} if job.imitation else {})
    settings = DPOConfig(
        output_dir=str(folder),
        seed=job.seed,
        num_train_epochs=job.epochs,
        learning_rate=job.rate,
        beta=job.beta,
        loss_type=list(losses),
        loss_weights=list(losses.values()),
        per_device_train_batch_size=1,
        gradient_accumulation_steps=job.batch,
        precompute_ref_log_probs=job.epochs > 1,
        max_length=None,
        bf16=on.bf16,
        use_cpu=on.device == "cpu",
        gradient_checkpointing=is_large,
        logging_steps=1,
        logging_nan_inf_filter=False,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    lora = LoraConfig(
        r=job.rank, lora_alpha=alpha, target_modules="all-linear", exclude_modules=NOT_TEXT, task_type="CAUSAL_LM"
    )
    trainer: Any = DPOTrainer(
        model,
        args=settings,
        data_collator=shared_prompt.share(model, tokenizer.eos_token_id) if shares else None,
        train_dataset=Dataset.from_list([pair | {"chat_template_kwargs": causal.TEMPLATE} for pair in job.pairs]),
        processing_class=tokenizer,
        peft_config=lora,
        callbacks=[Reporter(events)],
    )
    loss = trainer.train().training_loss
    if not math.isfinite(loss):
        raise Refusal("The loss ceased to be a number.", "Lower the rate, or check the base model's weights.")

    events.progress("Writing the adapter")
    trainer.model.peft_config["default"].base_model_name_or_path = job.name
    trainer.model.save_pretrained(folder / "adapter", save_embedding_layers=False)
    if shape:
        state = get_peft_model_state_dict(trainer.model, save_embedding_layers=False)
        weights = {name: value.float().cpu().numpy() for name, value in state.items()}
        adapter.write(weights, shape, alpha, folder / "adapter" / "adapter.gguf")
    return {"device": on.name, "loss": loss}
