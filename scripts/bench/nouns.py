"""spaCy's nouns, for `nouns.mjs`, and the training of the stability check's own tagger on them.

python nouns.py tag MODEL < TEXTS       one JSON string a line; prints each one's nouns
python nouns.py train SHARED WORDNET    prints assets/stability/nouns.txt
"""

import json
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import spacy
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

TEACHER = "en_core_web_md"
HEADER = f"""\
# Weights for telling nouns from other words, made by `npm run bench -- nouns --train WORDNET`. They were fitted to the
# tags that spaCy's {TEACHER} (Explosion, MIT) gives to WordNet 3.0's glosses (copyright 2006 Princeton
# University), ReDial (Li et al. 2018, CC BY 4.0) and CEBaB (Abraham et al. 2022, CC BY 4.0)."""
# Each names the tokens that it looks at, by their distance from the word, and what it sees of them.
TEMPLATES = [
    *("0:word", "0:2", "0:3", "0:4", "0:shape", "-1:shape,0:shape,1:shape"),
    *("-1:word", "1:word", "-2:word", "2:word", "-1:3", "1:3", "1:2"),
    *("-1:word,0:word", "0:word,1:word", "-2:word,-1:word", "-1:word,1:word"),
    *("-1:word,0:2", "0:2,1:word", "-1:word,1:2", "-1:word,0:shape"),
]
TOKEN = re.compile(r"\w+|\S")


def tagged(model: str, texts: list[str]) -> Iterator[list[tuple[str, bool]]]:
    """Each text's tokens as Whyso cuts them, and whether spaCy has a noun where each begins."""
    tagger = spacy.load(model, exclude=["parser", "ner", "lemmatizer"])
    for doc in tagger.pipe(texts, batch_size=256):
        nouns = {at for word in doc if word.pos_ in ("NOUN", "PROPN") for at in range(word.idx, word.idx + len(word))}
        yield [(token[0], token.start() in nouns and is_word(token[0])) for token in TOKEN.finditer(doc.text)]


def is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "_"


def views(token: str) -> dict[str, str]:
    word = re.sub("[0-9]", "0", token.lower()).replace("\u2019", "'")
    capital = "AA" if len(token) > 1 and token[1].isupper() else "A"
    shape = capital if token[0].isupper() else "a" if token[0].isalpha() else word[0]
    return {"word": word, "shape": shape, **{str(length): word[-length:] for length in (2, 3, 4)}}


def corpus(shared: Path, wordnet: Path) -> Iterator[str]:
    for part in ("noun", "verb", "adj", "adv"):
        lines = (wordnet / f"data.{part}").read_text(encoding="latin-1").splitlines()
        for at, gloss in enumerate(line.split(" | ")[1].strip() for line in lines if " | " in line):
            for example in re.findall('"([^"]+)"', gloss):
                yield example[0].upper() + example[1:] + "." if at % 2 else example
            if at % 3 == 0:
                yield gloss.split('"')[0].rstrip("; ")
    for line in (shared / "data/redial/valid_data.jsonl").read_text(encoding="utf-8").splitlines():
        dialogue = json.loads(line)
        for message in dialogue["messages"]:
            text = message["text"]
            for number, title in dict(dialogue["movieMentions"]).items():
                text = text.replace(f"@{number}", " ".join((title or "").split()))
            yield text
    with zipfile.ZipFile(shared / "data/cebab/CEBaB-v1.1.zip") as archive:
        for name in ("train_exclusive", "train_observational", "dev", "test"):
            yield from (row["description"] for row in json.loads(archive.read(f"CEBaB-v1.1/{name}.json")))


def train(shared: Path, wordnet: Path) -> None:
    looks = [[(int(look.split(":")[0]), look.split(":")[1]) for look in own.split(",")] for own in TEMPLATES]
    rows, labels, edge = [], [], [views("¶")] * 2
    for tokens in tagged(TEACHER, sorted(set(corpus(shared, wordnet)))):
        seen = edge + [views(token) for token, _ in tokens] + edge
        for at, (token, is_noun) in enumerate(tokens, len(edge)):
            if is_word(token):
                values = (" ".join(seen[at + by][view] for by, view in own) for own in looks)
                rows.append([sys.intern(f"{name}\t{value}") for name, value in zip(TEMPLATES, values, strict=True)])
                labels.append(is_noun)
    counts = Counter(feature for row in rows for feature in row)
    features = sorted(feature for feature, count in counts.items() if count > 2)
    matrix = CountVectorizer(analyzer=list, vocabulary=features).transform(rows)
    # Every word has a shape, whose weight serves as an intercept.
    model = LogisticRegression(l1_ratio=1, C=0.6, solver="liblinear", fit_intercept=False, tol=1e-3, random_state=0)
    lines, last = [HEADER], None
    for feature, weight in zip(features, model.fit(matrix, labels).coef_[0], strict=True):
        name, value = feature.split("\t")
        if abs(weight) >= 0.15:
            lines += [name] * (name != last) + [f"{round(10 * weight)}\t{value}"]
            last = name
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if sys.argv[1] == "train":
    train(Path(sys.argv[2]), Path(sys.argv[3]))
else:
    for tagged_tokens in tagged(sys.argv[2], [json.loads(line) for line in sys.stdin.buffer]):
        print(json.dumps([token.lower() for token, is_noun in tagged_tokens if is_noun]))
