import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PACKAGE_FOLDER = Path(__file__).parent.parent


class Process(unittest.TestCase):
    def test_a_python_without_torch_refuses_and_leaves_no_result(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            # -S hides every installed package.
            command = [sys.executable, "-S", "-m", "whyso_trainer", "judge", folder]
            ended = subprocess.run(command, cwd=PACKAGE_FOLDER, capture_output=True, text=True, check=False)
            self.assertEqual(list(Path(folder).iterdir()), [])
        last = json.loads(ended.stdout.splitlines()[-1])
        self.assertEqual((ended.returncode, last["event"]), (2, "refusal"))
        self.assertIn("lacks the package torch", last["message"])

    def test_it_ends_when_whyso_does(self) -> None:
        endless = "from whyso_trainer import __main__ as m; m.work = lambda *_: m.time.sleep(60); m.main()"
        command = [sys.executable, "-c", endless, "judge", ".", "--attached"]
        ended = subprocess.run(command, cwd=PACKAGE_FOLDER, input=b"", timeout=30, check=False)
        self.assertEqual(ended.returncode, 1)
