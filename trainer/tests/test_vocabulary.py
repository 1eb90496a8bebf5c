import unittest

from whyso_trainer import vocabulary
from whyso_trainer.events import Refusal

UNKNOWN = 1


class Words:
    """A stand-in for a tokenizer. WordPiece gives [UNK] for what it lacks, and BPE nothing at all."""

    all_special_ids = (0, UNKNOWN)

    def __init__(self, known: list[str], *, drops: bool = False) -> None:
        self.ids = {word: at for at, word in enumerate(known, 2)}
        self.drops = drops

    def encode(self, text: str, *, add_special_tokens: bool) -> list[int]:
        ids = [self.ids.get(word, UNKNOWN) for word in text.split() if word in self.ids or not self.drops]
        return [0] * add_special_tokens + ids


class Vocabulary(unittest.TestCase):
    def test_only_a_tokenizer_that_knows_most_words_is_taken(self) -> None:
        texts = ["old westerns", "old comedies"]
        vocabulary.require_reading(Words(["old", "westerns"]), "base", texts)
        for tokenizer in (Words([]), Words([], drops=True), Words(["westerns"])):
            with self.assertRaisesRegex(Refusal, "vocabulary in base is missing"):
                vocabulary.require_reading(tokenizer, "base", texts)
