"""The jobs that Whyso hands over, and the result that goes back. Both are JSON files in one folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

JOB = "job.json"
RESULT = "result.json"


@dataclass(frozen=True)
class Example:
    """A sentence, with the item that it is about if the task has one."""

    text: str
    item: str | None
    label: bool


@dataclass(frozen=True)
class FineTuning:
    """What every job that fine-tunes an encoder is told."""

    base: str
    seed: int
    epochs: int
    rate: float
    batch: int
    max_tokens: int


@dataclass(frozen=True)
class JudgeJob(FineTuning):
    train: list[Example]
    made: list[Example]
    """Labelled by rule. Each is seen once, so every epoch has its own share."""
    validation: list[Example]

    @classmethod
    def of(cls, fields: dict[str, Any]) -> "JudgeJob":
        rows: dict[str, Any] = {
            part: [Example(**row) for row in fields[part]] for part in ("train", "made", "validation")
        }
        return cls(**(fields | rows))


@dataclass(frozen=True)
class Answered:
    """A text, with the place of its answer to each question where that is known."""

    text: str
    values: list[int | None]


@dataclass(frozen=True)
class EncoderJob(FineTuning):
    heads: list[int]
    """How many answers each question has."""
    rows: list[Answered]

    @classmethod
    def of(cls, fields: dict[str, Any]) -> "EncoderJob":
        rows: dict[str, Any] = {"rows": [Answered(**row) for row in fields["rows"]]}
        return cls(**(fields | rows))


@dataclass(frozen=True)
class PairJob(FineTuning):
    texts: list[str]
    labels: list[int]
    trainings: list[list[list[int]]]
    """Sets of pairs, by the places of their texts. Each set gives a model."""
    kept: int
    """Which of those models is exported."""
    tests: list[list[str]]


@dataclass(frozen=True)
class NarratorJob:
    base: str
    name: str
    """What the adapter calls its base: the name on the hub, where there is one."""
    seed: int
    epochs: int
    rate: float
    beta: float
    imitation: float
    """The weight of the chosen reply's likelihood in the loss."""
    rank: int
    batch: int
    pairs: list[dict[str, Any]]
    """In TRL's conversational format: prompt, chosen, rejected."""


def read(folder: Path) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads((folder / JOB).read_text(encoding="utf-8"))
    return fields


def finish(folder: Path, result: dict[str, Any]) -> None:
    """The result's file says that the job is done, so it appears whole or not at all."""
    partial = folder / f"{RESULT}.part"
    partial.write_text(json.dumps(result, allow_nan=False), encoding="utf-8")
    partial.replace(folder / RESULT)
