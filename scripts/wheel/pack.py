"""Packs the built command as a wheel beside it, and prints its path.

usage: pack.py WHYSO NOTICES
"""

import base64
import hashlib
import platform
import re
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
METADATA = """\
Metadata-Version: 2.4
Name: whyso
Version: {version}
Summary: Tests the explanations that AI systems give
License-Expression: MIT
License-File: LICENSE
License-File: third-party.txt
Requires-Python: >=3.10
Requires-Dist: onnxruntime>=1.22
Requires-Dist: pandas>=1.5
Description-Content-Type: text/markdown

"""


def platform_tag() -> str:
    """The command needs a system at least as new as the one that built it."""
    library, version = platform.libc_ver()
    if library == "glibc":
        return f"manylinux_{version.replace('.', '_')}_{platform.machine()}"
    if sys.platform == "darwin":
        return f"macosx_11_0_{platform.machine()}"
    return re.sub("[-.]", "_", sysconfig.get_platform())


def record_line(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(contents)}\n"


def pack(whyso: Path, notices: Path) -> Path:
    version = subprocess.check_output([whyso, "--version"], text=True).split()[-1]
    name, tag, root = f"whyso-{version}", f"py3-none-{platform_tag()}", HERE.parent.parent
    command, about = f"{name}.data/scripts/{whyso.name}", f"{name}.dist-info"
    files = {
        **{f"whyso/{module.name}": module.read_bytes() for module in sorted(HERE.glob("whyso/*.py"))},
        command: whyso.read_bytes(),
        f"{about}/licenses/LICENSE": (root / "LICENSE").read_bytes(),
        f"{about}/licenses/third-party.txt": notices.read_bytes(),
        f"{about}/METADATA": METADATA.format(version=version).encode() + (root / "README.md").read_bytes(),
        f"{about}/WHEEL": f"Wheel-Version: 1.0\nGenerator: whyso\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    record = "".join(record_line(*file) for file in files.items()) + f"{about}/RECORD,,\n"
    wheel = whyso.with_name(f"{name}-{tag}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, contents in {**files, f"{about}/RECORD": record.encode()}.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path == command else 0o100644) << 16
            archive.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return wheel


if __name__ == "__main__":
    print(pack(*map(Path, sys.argv[1:])))
