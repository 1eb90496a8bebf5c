"""`make KIND TOKENIZER FOLDER` writes a tiny random model of a real architecture.
`check FOLDER ADAPTER` prints what PEFT and the gguf package make of an adapter for it.
`share FOLDER` prints how far reading a prompt once moves the loss of DPO, and its gradient."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import gguf
import torch
import transformers as hf
from datasets import Dataset
from peft import LoraConfig, PeftModel
from safetensors.numpy import load_file
from trl import DPOConfig, DPOTrainer

SIZES: dict[str, Any] = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 4}
EYES = SIZES | {"image_size": 16, "patch_size": 4}


def make(kind: str, tokenizer_folder: str, folder: str) -> None:
    tokenizer = hf.AutoTokenizer.from_pretrained(tokenizer_folder)
    tokens = {name: getattr(tokenizer, name) for name in ("bos_token_id", "eos_token_id", "pad_token_id")}
    text = SIZES | tokens | {"vocab_size": len(tokenizer), "num_key_value_heads": 2, "head_dim": 8}
    hf.set_seed(0)
    # Gemma 3 above 1B and Ministral 3 are published with an encoder of images.
    model = {
        "qwen3": lambda: hf.Qwen3ForCausalLM(hf.Qwen3Config(**text)),
        "gemma3": lambda: hf.Gemma3ForConditionalGeneration(
            hf.Gemma3Config(text_config=text, vision_config=EYES, mm_tokens_per_image=4)
        ),
        "ministral3": lambda: hf.Mistral3ForConditionalGeneration(
            hf.Mistral3Config(text_config=hf.Ministral3Config(**text), vision_config=hf.PixtralVisionConfig(**EYES))
        ),
        "gpt2": lambda: hf.GPT2LMHeadModel(
            hf.GPT2Config(vocab_size=len(tokenizer), n_embd=32, n_layer=2, n_head=4, **tokens)
        ),
    }[kind]()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def check(folder: str, adapter: str) -> None:
    base = getattr(hf, hf.AutoConfig.from_pretrained(folder).architectures[0]).from_pretrained(folder)
    model, ids = PeftModel.from_pretrained(base, adapter).eval(), torch.tensor([[10, 200, 3000]])
    with torch.no_grad():
        tuned = model(input_ids=ids).logits
        with model.disable_adapter():
            moved = float((tuned - model(input_ids=ids).logits).abs().max())
    weights = load_file(Path(adapter) / "adapter_model.safetensors")
    found: dict[str, Any] = {"moved": moved, "weights": len(weights), "gguf": None}
    if (Path(adapter) / "adapter.gguf").exists():
        reader = gguf.GGUFReader(Path(adapter) / "adapter.gguf")
        found["gguf"] = reader.fields["general.architecture"].contents()
        architecture = next(key for key, name in gguf.MODEL_ARCH_NAMES.items() if name == found["gguf"])
        names, written = gguf.get_tensor_name_map(architecture, 2), {one.name: one.data for one in reader.tensors}
        for name, matrix in weights.items():
            layer, half = re.findall(r"(layers\..+)\.lora_([AB])", name)[0]
            rows = written.pop(f"{names.get_name(f'model.{layer}')}.weight.lora_{half.lower()}")
            assert sorted(rows.tolist()) == sorted(matrix.tolist()), name
        assert not written
    print(json.dumps(found))


def share(folder: str) -> None:
    sys.path.insert(0, str(Path(__file__).parents[3] / "trainer"))
    from whyso_trainer import causal, machine, shared_prompt

    def step(shares: bool) -> tuple[float, Any]:
        model, tokenizer = causal.load(folder, [], machine.Machine("cpu", "CPU", bf16=False))
        pair = {"prompt": "Some films: Comedy; 1994. Because", "chosen": " comedies", "rejected": " very old westerns"}
        settings = DPOConfig(folder, use_cpu=True, bf16=False, gradient_checkpointing=False, report_to="none")
        trainer = DPOTrainer(
            model,
            args=settings,
            data_collator=shared_prompt.share(model, tokenizer.eos_token_id) if shares else None,
            train_dataset=Dataset.from_list([pair]),
            processing_class=tokenizer,
            peft_config=LoraConfig(target_modules=["k_proj", "v_proj", "up_proj"], init_lora_weights=False),
        )
        loss = trainer.compute_loss(trainer.model, next(iter(trainer.get_train_dataloader())))
        loss.backward()
        return loss.item(), torch.cat([one.grad.flatten() for one in model.parameters() if one.grad is not None])

    (loss, gradient), (shared_loss, shared_gradient) = step(False), step(True)
    print(json.dumps([abs(loss - shared_loss), float((gradient - shared_gradient).norm() / gradient.norm())]))


if __name__ == "__main__":
    commands: dict[str, Any] = {"make": make, "check": check, "share": share}
    commands[sys.argv[1]](*sys.argv[2:])
