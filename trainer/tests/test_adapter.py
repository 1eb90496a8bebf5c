import unittest

import numpy as np
from whyso_trainer.adapter import Shape, interleaved, tensors
from whyso_trainer.events import Refusal

ROWS = np.arange(8, dtype=np.float32).reshape(8, 1)


class Adapter(unittest.TestCase):
    def test_rows_that_rotate_together_become_neighbours(self) -> None:
        self.assertEqual(interleaved(ROWS, 1).ravel().tolist(), [0, 4, 1, 5, 2, 6, 3, 7])
        self.assertEqual(interleaved(ROWS, 2).ravel().tolist(), [0, 2, 1, 3, 4, 6, 5, 7])

    def test_only_the_outputs_of_a_llamas_queries_and_keys_move(self) -> None:
        parts = ["q_proj.lora_A", "q_proj.lora_B", "k_proj.lora_B", "v_proj.lora_B"]
        weights = {f"base_model.model.model.layers.11.self_attn.{part}.weight": ROWS for part in parts}

        def second_rows(model_type: str) -> dict[str, float]:
            return {name: rows[1, 0] for name, rows in tensors(weights, Shape.of(model_type, 2, 1)).items()}

        expected = {
            "blk.11.attn_q.weight.lora_a": 1,
            "blk.11.attn_q.weight.lora_b": 2,
            "blk.11.attn_k.weight.lora_b": 4,
            "blk.11.attn_v.weight.lora_b": 1,
        }
        self.assertEqual(second_rows("llama"), expected)
        self.assertEqual(second_rows("qwen2"), dict.fromkeys(expected, 1))

    def test_another_kind_of_model_is_refused(self) -> None:
        with self.assertRaisesRegex(Refusal, "gpt2"):
            Shape.of("gpt2", 12, 12)
