"""Hands over to the command that the wheel installed, wherever pip put it."""

import importlib.metadata
import os
import signal
import subprocess
import sys


def main() -> None:
    files = importlib.metadata.files("whyso") or []
    whyso = str(next(file for file in files if file.name in ("whyso", "whyso.exe")).locate())
    os.environ.setdefault("WHYSO_PYTHON", sys.executable)
    # It may lie in another environment, such as the system's under a virtual one.
    for package in importlib.metadata.distributions(name="onnxruntime"):
        for file in package.files or []:
            if file.name.startswith("libonnxruntime.") or file.name == "onnxruntime.dll":
                os.environ.setdefault("WHYSO_ONNXRUNTIME", str(file.locate()))
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call([whyso, *sys.argv[1:]]))
    os.execv(whyso, [whyso, *sys.argv[1:]])


main()
