"""python -m whyso_trainer KIND FOLDER: does the job in FOLDER, and leaves its result there."""

import argparse
import os
import sys
import threading
import time
from importlib import metadata
from pathlib import Path
from typing import Any

from . import jobs
from .events import Events, Refusal

# The libraries read these as they are imported. Whyso has fetched the base model already.
NOTHING_LEAVES = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}


def end_with_whyso() -> None:
    """Whyso holds standard input open. If it is killed, training must not go on unseen."""
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(1)


def work(kind: str, folder: Path, events: Events) -> dict[str, Any]:
    events.progress("Starting Python")
    try:
        if kind == "judge":
            from . import judge

            return judge.train(jobs.JudgeJob.of(jobs.read(folder)), folder, events)
        if kind == "encoder":
            from . import encoder

            return encoder.train(jobs.EncoderJob.of(jobs.read(folder)), folder, events)
        if kind == "pairs":
            from . import pairs

            return pairs.train(jobs.PairJob(**jobs.read(folder)), folder, events)
        if kind == "serving":
            from . import serving

            serving.serve(**jobs.read(folder), events=events)
        from . import narrator

        return narrator.train(jobs.NarratorJob(**jobs.read(folder)), folder, events)
    except ModuleNotFoundError as error:
        requirements = Path(__file__).parent.parent / "requirements.txt"
        raise Refusal(
            f"The Python at {sys.executable} lacks the package {error.name}.",
            f"Install torch and the packages in {requirements} there, or let Whyso set up a Python of its own.",
        ) from error
    except (MemoryError, RuntimeError) as error:
        if not isinstance(error, MemoryError) and "out of memory" not in str(error):
            raise
        raise Refusal("Training ran out of memory.", "Choose a smaller base model or a smaller batch.") from error


def main() -> int:
    parser = argparse.ArgumentParser(prog="whyso_trainer", description=__doc__)
    parser.add_argument("kind", choices=["judge", "encoder", "narrator", "pairs", "serving"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--attached", action="store_true", help="end when standard input closes")
    arguments = parser.parse_args()
    os.environ.update(NOTHING_LEAVES)
    # TRL refuses to train in one process that sees several GPUs.
    os.environ["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    if arguments.attached:
        threading.Thread(target=end_with_whyso, daemon=True).start()
    events = Events.take_standard_output()
    try:
        result = work(arguments.kind, arguments.folder, events)
    except Refusal as refusal:
        events.refuse(refusal)
        return 2
    versions = {name: metadata.version(name) for name in ("torch", "transformers")}
    jobs.finish(arguments.folder, result | {"versions": versions, "cpu_seconds": time.process_time()})
    return 0


if __name__ == "__main__":
    sys.exit(main())
