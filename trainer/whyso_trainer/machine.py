"""The device to train on, and the number format that it is quick in."""

from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Machine:
    device: str
    name: str
    bf16: bool


def best() -> Machine:
    if torch.cuda.is_available():
        return Machine("cuda", torch.cuda.get_device_name(), torch.cuda.is_bf16_supported(including_emulation=False))
    if torch.backends.mps.is_available():
        return Machine("mps", "Apple GPU", bf16=False)
    # Without these instructions bfloat16 is emulated, and many times slower than float32.
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return Machine("cpu", "CPU", bool(native))
