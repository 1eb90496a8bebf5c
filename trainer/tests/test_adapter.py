import unittest
from types import SimpleNamespace

import numpy as np
from whyso_trainer.adapter import Shape, interleaved, tensors

ROWS = np.arange(8, dtype=np.float32).reshape(8, 1)


def shape_of(model_type: str) -> Shape | None:
    return Shape.of(SimpleNamespace(model_type=model_type, num_attention_heads=2, num_key_value_heads=1))


class Adapter(unittest.TestCase):
    def test_rows_that_rotate_together_become_neighbours(self) -> None:
        self.assertEqual(interleaved(ROWS, 1).ravel().tolist(), [0, 4, 1, 5, 2, 6, 3, 7])
        self.assertEqual(interleaved(ROWS, 2).ravel().tolist(), [0, 2, 1, 3, 4, 6, 5, 7])

    def test_only_the_outputs_of_a_llamas_queries_and_keys_move(self) -> None:
        parts = ["q_proj.lora_A", "q_proj.lora_B", "k_proj.lora_B", "v_proj.lora_B"]
        weights = {f"base_model.model.model.layers.11.self_attn.{part}.weight": ROWS for part in parts}

        def second_rows(model_type: str) -> dict[str, float]:
            shape = shape_of(model_type)
            assert shape
            return {name: rows[1, 0] for name, rows in tensors(weights, shape).items()}

        expected = {
            "blk.11.attn_q.weight.lora_a": 1,
            "blk.11.attn_q.weight.lora_b": 2,
            "blk.11.attn_k.weight.lora_b": 4,
            "blk.11.attn_v.weight.lora_b": 1,
        }
        for model_type in ("llama", "ministral", "ministral3"):
            self.assertEqual(second_rows(model_type), expected)
        for model_type in ("qwen2", "qwen3", "gemma3_text"):
            self.assertEqual(second_rows(model_type), dict.fromkeys(expected, 1))

    def test_another_kind_of_model_has_no_gguf(self) -> None:
        self.assertIsNone(shape_of("gpt2"))
