"""text_baseline.py FOLDER TEXTS.json BATCH: the CPU time of ONNX Runtime's Python binding on one thread.

Texts are sorted by their number of tokens, so that the baseline wastes as little on padding as it can.
"""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "TOKENIZERS_PARALLELISM": "false"}

import numpy as np
import onnxruntime
from tokenizers import Tokenizer


def first_values(session: Any, tokenizer: Any, texts: list[Any], size: int) -> list[float]:
    encodings = tokenizer.encode_batch_fast(texts)
    order = sorted(range(len(texts)), key=lambda at: len(encodings[at]))
    first = np.zeros(len(texts))
    for start in range(0, len(order), size):
        places = order[start : start + size]
        batch = [encodings[at] for at in places]
        for encoding in batch:
            encoding.pad(len(batch[-1]))
        fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
        feed = {
            port.name: np.array([getattr(row, fields[port.name]) for row in batch]) for port in session.get_inputs()
        }
        rows = session.run(None, feed)[0]
        if rows.ndim == 3:
            rows = (rows * feed["attention_mask"][:, :, None].astype(np.float32)).sum(1)
            rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        first[places] = rows[:, 0]
    return list(first)


def main() -> None:
    folder, size = Path(sys.argv[1]), int(sys.argv[3])
    texts = [text[0] if len(text) == 1 else tuple(text) for text in json.loads(Path(sys.argv[2]).read_bytes())]
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(next(folder.rglob("model.onnx")), options)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    first_values(session, tokenizer, texts[:8], size)
    start = time.process_time()
    first = first_values(session, tokenizer, texts, size)
    print(json.dumps({"seconds": time.process_time() - start, "first": first}))


if __name__ == "__main__":
    main()
