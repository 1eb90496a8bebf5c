import unittest

from whyso_trainer import schedule
from whyso_trainer.jobs import Example, JudgeJob


def rows(prefix: str, count: int) -> list[dict[str, object]]:
    return [{"text": f"{prefix}{at}" + "x" * (at % 7), "item": None, "label": at % 2 == 0} for at in range(count)]


def job(seed: int) -> JudgeJob:
    settings = {"base": "", "seed": seed, "epochs": 3, "rate": 1e-5, "batch": 4, "max_tokens": 64}
    return JudgeJob.of(settings | {"train": rows("p", 21), "made": rows("m", 100), "validation": rows("v", 5)})


def by_text(examples: list[Example]) -> list[Example]:
    return sorted(examples, key=lambda row: row.text)


class Schedule(unittest.TestCase):
    def test_peoples_rows_come_every_epoch_and_made_rows_once(self) -> None:
        made = []
        for batches in schedule.epochs(job(0)):
            seen = [row for batch in batches for row in batch]
            self.assertLessEqual(max(map(len, batches)), 4)
            self.assertEqual(by_text([row for row in seen if row.text[0] != "m"]), by_text(job(0).train))
            made += [row for row in seen if row.text[0] == "m"]
        self.assertEqual(by_text(made), by_text(job(0).made))

    def test_the_seed_alone_decides_the_order(self) -> None:
        self.assertEqual(schedule.epochs(job(1)), schedule.epochs(job(1)))
        self.assertNotEqual(schedule.epochs(job(1)), schedule.epochs(job(2)))

    def test_no_step_has_a_rate_of_nothing(self) -> None:
        for steps in (1, 2, 7, 100):
            factors = [schedule.rate_factor(step, steps) for step in range(steps)]
            self.assertEqual(max(factors), 1)
            self.assertGreater(min(factors), 0)
