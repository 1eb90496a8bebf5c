"""Which examples each step sees, and at what rate."""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from .jobs import Answered, Example, JudgeJob

WARM_UP = 0.1
BATCHES_SORTED_TOGETHER = 8

Row = TypeVar("Row")


def length(row: Example | Answered) -> int:
    return len(row.text) + (len(row.item or "") if isinstance(row, Example) else 0)


def by_length(
    examples: Sequence[Row], size: int, chance: random.Random, length: Callable[[Any], int] = length
) -> list[list[Row]]:
    """Shuffled batches whose members are of like length, so that little is spent on padding."""
    shuffled = chance.sample(list(examples), len(examples))
    span = size * BATCHES_SORTED_TOGETHER
    batches = []
    for start in range(0, len(shuffled), span):
        run = sorted(shuffled[start : start + span], key=length)
        batches += [run[at : at + size] for at in range(0, len(run), size)]
    chance.shuffle(batches)
    return batches


def epochs(job: JudgeJob) -> list[list[list[Example]]]:
    """The batches of each epoch: all of people's labels, and that epoch's share of those made by rule."""
    chance = random.Random(job.seed)
    return [by_length(job.train + job.made[at :: job.epochs], job.batch, chance) for at in range(job.epochs)]


def rate_factor(step: int, steps: int) -> float:
    """Up in a straight line, then down to nothing just after the last step."""
    rising = max(1, round(WARM_UP * steps))
    return (step + 1) / rising if step < rising else (steps - step) / max(1, steps - rising)
