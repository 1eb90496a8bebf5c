"""The Python end of the bridge: loads one model, and answers Whyso's batches until its input ends.

It runs in the user's environment, so it keeps to Python 3.9, and imports a library only once a model needs it.
"""

from __future__ import annotations

import contextlib
import faulthandler
import importlib.util
import io
import json
import os
import pickle
import re
import signal
import struct
import sys
import threading
import time
import traceback
import types
from collections.abc import Callable
from typing import Any

Answer = tuple[Any, bytes]
LENGTHS = struct.Struct("<QQ")


class Refusal(Exception):
    """What is wrong, reading on from the model's name, and a hint."""


def enter(path: str) -> None:
    """A model finds its modules and files beside it, as a script that is run in its folder does."""
    os.chdir(os.path.dirname(path))
    sys.path.insert(0, os.path.dirname(path))


def function_in(path: str) -> Callable[[Any], Any]:
    enter(path)
    module = types.ModuleType("whyso_model")
    module.__file__, sys.argv[:] = path, [path]
    sys.modules[module.__name__] = module
    # From the source, which is what was allowed, and never from a compiled file beside it.
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec", dont_inherit=True), module.__dict__)  # noqa: S102
    if not callable(getattr(module, "score", None)):
        raise Refusal("defines no function `score`", "docs/python.md shows one for each kind of model.")
    return module.score


def as_array(value: Any) -> Any:
    import numpy as np

    if hasattr(value, "detach"):
        value = value.detach().cpu().double()
    return np.asarray(value.toarray() if hasattr(value, "toarray") else value)


def plain(value: Any) -> Any:
    """As JSON can hold it, with None for a blank."""
    value = value.item() if hasattr(value, "item") else value
    return value if isinstance(value, (str, int, float)) and value == value else None  # noqa: PLR0124


def on_matrix(call: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda frame: call(frame.to_numpy())


class Recommender:
    def __init__(self, path: str, ids: list[str], padding: int | None) -> None:
        import numpy as np

        self.ids, self.padding, self.function = np.array(ids, dtype=object), padding, function_in(path)
        self.about = None

    def score(self, numbers: bytearray, rows: int) -> Answer:
        import numpy as np

        lengths, items = np.split(np.frombuffer(numbers, np.uint32), [rows])
        histories = [history.tolist() for history in np.split(self.ids[items], np.cumsum(lengths[:-1], dtype=int))]
        scores = as_array(self.function(histories)).astype(np.float32, copy=False)
        wanted = (rows, len(self.ids) + (self.padding is not None))
        if scores.shape != wanted:
            what = f"gave scores of shape {scores.shape} for {rows} histories and an id map of {wanted[1]} lines"
            raise Refusal(what, "Return a row for each history, with a score for each line of `item_ids`.")
        scores = scores if self.padding is None else np.delete(scores, self.padding, axis=1)
        if not (scores < np.inf).all():
            hint = "Give minus infinity for an item that must never be recommended. A history may be empty."
            raise Refusal("gave a score that is NaN or infinite", hint)
        return None, scores.tobytes()


class Function:
    """A model that takes a DataFrame, in the types that `pandas.read_csv` would give."""

    def __init__(self, path: str, asks_label: bool) -> None:
        # pandas has this from version 3 on.
        internals = importlib.util.find_spec("pandas.api.internals")
        self.from_blocks: Any = internals and importlib.import_module(internals.name).create_dataframe_from_blocks
        self.about: dict[str, Any] = {"title": "function", "categories": {}}
        self.methods: dict[str, Callable[[Any], Any]] = {}
        self.types: dict[str, Any] = {}
        self.asks_label = asks_label
        self.load(path)

    def load(self, path: str) -> None:
        self.methods["score"] = function_in(path)

    def bind(self, _: bytearray, columns: list[dict[str, Any]]) -> Answer:
        import numpy as np
        import pandas as pd

        self.names = pd.Index([column["name"] for column in columns])
        self.whole = np.array([column["is_whole"] for column in columns])
        self.levels = {
            at: pd.Series([np.nan if level is None else level for level in column["levels"]]).array
            for at, column in enumerate(columns)
            if column["levels"]
        }
        return None, b""

    def frame(self, cells: Any) -> Any:
        import numpy as np
        import pandas as pd

        with np.errstate(invalid="ignore"):
            integers = cells.astype(np.int64)
        whole = self.whole & (integers == cells).all(axis=1)
        if self.levels or self.types or not self.from_blocks:
            arrays = [integers[at] if whole[at] else cells[at] for at in range(len(cells))]
            for at, levels in self.levels.items():
                arrays[at] = levels.take(integers[at])
            frame = pd.DataFrame(dict(zip(self.names, arrays)), copy=False)
            # A fraction is never cut off to fit a type of whole numbers.
            fits = {
                name: kind
                for name, kind in self.types.items()
                if "int" not in str(kind) or frame[name].dtype.kind == "i"
            }
            return frame.astype(fits) if fits else frame
        # Two blocks are made far sooner than a column at a time, and a search asks thousands of times.
        kinds = [(integers, whole), (cells, ~whole)]
        blocks = [(values[chosen], np.flatnonzero(chosen)) for values, chosen in kinds if chosen.any()]
        return self.from_blocks(blocks, pd.RangeIndex(cells.shape[1]), self.names.copy())

    def score(self, numbers: bytearray, rows: int) -> Answer:
        import numpy as np

        frame, ports, parts = self.frame(np.frombuffer(numbers).reshape(-1, rows)), [], []
        for method, call in self.methods.items():
            index, given = frame.index, call(frame)
            # A function that has sorted or grouped its rows still says whose each answer is.
            if hasattr(given, "reindex") and not given.index.equals(index) and given.index.sort_values().equals(index):
                given = given.reindex(index)
            is_named = isinstance(given, dict) or hasattr(given, "columns")
            for name, values in given.items() if is_named else [(method, given)]:
                values, texts = as_array(values), None
                if values.ndim not in (1, 2) or len(values) != rows:
                    raise Refusal(f"gave an answer of shape {values.shape} for {rows} rows", "Answer for each row.")
                if values.dtype.kind == "O" and not any(isinstance(value, (str, bool)) for value in values.flat):
                    values = values.astype(float)
                if values.dtype.kind not in "fiu":
                    distinct, places = np.unique(values.astype(str), return_inverse=True)
                    values, texts = places.reshape(values.shape), distinct.tolist()
                ports.append({"name": str(name), "width": values.size // rows, "texts": texts})
                parts.append(values.astype(float, copy=False).tobytes())
        return ports, b"".join(parts)


class Pickle(Function):
    """Anything with scikit-learn's methods, or a bare booster."""

    def load(self, path: str) -> None:
        enter(path)
        with open(path, "rb") as file:
            if importlib.util.find_spec("joblib") or not path.lower().endswith((".pkl", ".pickle")):
                import joblib

                self.adopt(joblib.load(file))
            else:
                self.adopt(pickle.load(file))

    def adopt(self, model: Any) -> None:
        title = self.about["title"] = type(model).__name__
        if not hasattr(model, "predict") and not hasattr(model, "predict_proba"):
            raise Refusal(
                f"holds a {title}, which has no `predict`", "Save the fitted model alone, or write a `score`."
            )
        scoring = next((name for name in ("predict_proba", "decision_function") if hasattr(model, name)), "predict")
        asked = [scoring, "predict"] if self.asks_label and hasattr(model, "predict") else [scoring]
        self.methods = {name: getattr(model, name) for name in asked}
        if getattr(model, "classes_", None) is not None and len(model.classes_) > 1:
            self.about["classes"] = [str(label) for label in model.classes_]

        model = getattr(model, "best_estimator_", model)
        self.booster = getattr(model, "booster_", model.get_booster() if hasattr(model, "get_booster") else model)
        names = getattr(model, "feature_names_in_", None)
        for attribute in ("feature_name", "feature_names", "feature_names_"):
            names = getattr(self.booster, attribute, None) if names is None else names
        names = [str(name) for name in (names() if callable(names) else [] if names is None else names)]
        self.about["width"] = len(names) or plain(getattr(model, "n_features_in_", None)) or None
        if not all(re.fullmatch(f"(Column_|f)?{at}", name) for at, name in enumerate(names)):
            self.about["names"] = names
        else:
            self.methods = {name: on_matrix(call) for name, call in self.methods.items()}
        if type(model).__module__.startswith("xgboost") and self.booster is model:
            import xgboost

            self.methods["predict"] = lambda frame: model.predict(
                xgboost.DMatrix(frame if "names" in self.about else frame.to_numpy(), enable_categorical=True)
            )
        self.find_categories(model, self.about.get("names", []))

    def find_categories(self, step: Any, names: list[str]) -> None:
        """What the encoders know of the columns that reach them as they are, or with blanks filled in."""
        if hasattr(step, "steps"):
            parts = (part for _, part in step.steps if type(part).__name__ != "SimpleImputer")
            self.find_categories(next(parts, None), names)
        elif hasattr(step, "transformers_"):
            for _, part, chosen in step.transformers_:
                if not isinstance(chosen, (str, slice)) and all(isinstance(name, str) for name in chosen):
                    self.find_categories(part, list(chosen))
        elif hasattr(step, "categories_") and len(step.categories_) == len(names):
            for name, values in zip(names, step.categories_):
                self.about["categories"][name] = [plain(value) for value in values]
        elif names and getattr(self.booster, "pandas_categorical", None):
            listed = self.booster.params.get("categorical_column", [])
            if len(listed) == len(self.booster.pandas_categorical):
                for at, values in zip(listed, self.booster.pandas_categorical):
                    self.about["categories"][names[at]] = [plain(value) for value in values]

    def bind(self, numbers: bytearray, columns: list[dict[str, Any]]) -> Answer:
        """LightGBM and XGBoost take a category only in pandas' type for one."""
        import pandas as pd

        kinds = getattr(self.booster, "feature_types", None) or [None] * len(columns)
        is_lightgbm = bool(getattr(self.booster, "pandas_categorical", None))
        for column, kind in zip(columns, kinds):
            name, levels = column["name"], [level for level in column["levels"] if level is not None]
            if kind == "c" and not levels and not hasattr(self.booster, "get_categories"):
                what = f'takes the numbers in "{name}" as categories, and XGBoost before 3.1 does not say which'
                raise Refusal(what, "Write a `score` that gives the column the type that it had in training.")
            if kind == "c" or (is_lightgbm and (levels or name in self.about["categories"])):
                self.types[name] = pd.CategoricalDtype(sorted(set(levels))) if levels else "category"
        return super().bind(numbers, columns)


class Mlflow(Pickle):
    def load(self, path: str) -> None:
        import mlflow.pyfunc

        wrapped = mlflow.pyfunc.load_model(path)
        schema, self.booster = wrapped.metadata.get_input_schema(), None
        # The wrapper of a classifier gives only labels, and the model inside has the chances.
        native = [name for name in ("sklearn", "lightgbm", "xgboost", "catboost") if name in wrapped.metadata.flavors]
        if native:
            self.adopt(importlib.import_module(f"mlflow.{native[0]}").load_model(path))
            return
        self.about["title"], self.methods = "Python model", {"predict": wrapped.predict}
        if schema is not None and schema.is_tensor_spec() and len(schema.inputs) == 1:
            self.methods["predict"] = lambda frame: wrapped.predict(frame.to_numpy(schema.inputs[0].type))
        elif schema is not None and schema.has_input_names():
            self.about["names"] = schema.input_names()
            kinds = zip(schema.input_names(), schema.numpy_types())
            self.types = {name: kind for name, kind in kinds if kind.kind in "fi"}


class Transformer:
    def __init__(self, path: str) -> None:
        os.environ["HF_HUB_OFFLINE"] = "1"
        import transformers

        safely = {"trust_remote_code": False, "local_files_only": True}
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(path, **safely)
        self.model, report = transformers.AutoModelForSequenceClassification.from_pretrained(
            path, use_safetensors=True, attn_implementation="eager", output_loading_info=True, **safely
        )
        config = self.model.float().eval().config
        if report["missing_keys"] or config.problem_type == "regression":
            raise Refusal("is no trained sequence classifier", "Name a model that has been fine-tuned to classify.")
        self.length = min(self.tokenizer.model_max_length, getattr(config, "max_position_embeddings", 512))
        labels = [config.id2label[at] for at in range(config.num_labels)]
        self.about = {"labels": labels, "is_multi_label": config.problem_type == "multi_label_classification"}

    def score(self, _: bytearray, texts: list[str]) -> Answer:
        import torch

        rows = []
        # One at a time, so that no text's scores depend on the padding that its neighbours bring.
        with torch.inference_mode():
            for text in texts:
                tokens = self.tokenizer(text, truncation=True, max_length=self.length, return_tensors="pt")
                given = self.model(**tokens, output_hidden_states=True)
                states = [last[0].mean(0) for last in (getattr(given, "hidden_states", None) or [])[-1:]]
                rows.append(torch.cat([given.logits[0], *states]))
        return (len(rows[0]), torch.stack(rows).numpy().tobytes()) if rows else (len(self.about["labels"]), b"")


FORMS = {
    "function": Function,
    "pickle": Pickle,
    "mlflow": Mlflow,
    "recommender": Recommender,
    "transformer": Transformer,
}


def take_streams() -> tuple[io.BufferedReader, io.BufferedWriter]:
    """Keeps the pipes from the model: what it prints, even from C, goes to standard error, and it reads nothing."""
    sys.stdout.flush()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    # On Linux a whole batch then crosses at once.
    with contextlib.suppress(ImportError, AttributeError, OSError):
        import fcntl

        fcntl.fcntl(requests, fcntl.F_SETPIPE_SZ, 1 << 20)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    return requests, replies


def end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def fault(error: BaseException) -> dict[str, str]:
    if isinstance(error, Refusal):
        return {"fault": error.args[0], "hint": error.args[1]}
    told = traceback.TracebackException.from_exception(error)
    told.stack[:] = [frame for frame in told.stack if frame.filename not in ("<whyso>", "<string>")]
    return {"fault": "".join(told.format())[-4000:].encode(errors="replace").decode()}


def main() -> None:
    # Ctrl-C is for Whyso, which finishes the cases under way.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with, args=[os.getppid()], daemon=True).start()
    requests, replies = take_streams()
    faulthandler.enable(all_threads=False)
    replies.write(b"whyso is ready\n")
    replies.flush()
    model: Any = None
    while lengths := requests.read(LENGTHS.size):
        header, numbers = (bytearray(length) for length in LENGTHS.unpack(lengths))
        for part in (header, numbers):
            requests.readinto(part)
        request = json.loads(header)
        try:
            if (action := request.pop("do")) == "load":
                model = FORMS[request["form"]](request["path"], **request["settings"])
                reply, given = model.about, b""
            else:
                reply, given = getattr(model, action)(numbers, **request)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            reply, given = fault(error), b""
        text = json.dumps(reply).encode()
        replies.write(LENGTHS.pack(len(text), len(given)) + text + given)
        replies.flush()


main()
