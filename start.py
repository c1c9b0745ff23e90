"""Installs Cijie into `.venv`, once, and starts it. Needs nothing but Python 3.11 to 3.14.

python start.py               open the app
python start.py test          run the tests; further words go to pytest
python start.py segment ...   any other `cijie` command
"""

from __future__ import annotations  # so that an old Python gets as far as the message

import hashlib
import os
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# Each includes the one before it.
REQUIREMENTS = LIGHT, TRAINING, TESTS = (
    "requirements-light.txt",
    "requirements-bert.txt",
    "requirements-dev.txt",
)
# Where ONNX Runtime and torch have wheels.
SUPPORTED = (
    "Cijie needs 64-bit Python 3.11 to 3.14, on Windows, on Linux with glibc 2.28 or later, "
    "or on macOS 14 or later with Apple silicon."
)


def obstacle() -> str | None:
    """What this is, if Cijie cannot be installed on it."""
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        return "Python {}.{}".format(*sys.version_info)
    if sys.maxsize < 2**32:
        return "a 32-bit Python"
    if macos := platform.mac_ver()[0]:
        if platform.machine() != "arm64":
            return "an Intel Mac, or a Python built for one"
        if int(macos.partition(".")[0]) < 14:
            return f"macOS {macos}"
    return None


def requirements_for(arguments: list[str]) -> str:
    command = arguments[0] if arguments else "serve"
    if command == "test":
        return TESTS
    on_gpu = command == "evaluate" and "--gpu" in arguments
    needs_torch = on_gpu or command in ("train", "experiment")
    return TRAINING if needs_torch and not {"--help", "-h"} & set(arguments) else LIGHT


def is_environment_usable() -> bool:
    """One that an unsupported Python made must not outlast the change to a supported one."""
    if not PYTHON.exists() or not any(PYTHON.parent.glob("pip*")):
        return False
    check = "import start; raise SystemExit(bool(start.obstacle()))"
    return subprocess.call([PYTHON, "-B", "-c", check], cwd=ROOT) == 0


def install(requirements: str) -> None:
    """Bring the environment up to date, unless nothing that it depends on has changed."""
    sources = [ROOT / "pyproject.toml", *sorted(ROOT.glob("requirements*.txt"))]
    state = hashlib.sha256(b"".join([os.fsencode(ROOT), *map(Path.read_bytes, sources)]))
    stamp = ENVIRONMENT / f"installed-{requirements}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == state.hexdigest():
        return
    is_usable = is_environment_usable()
    if not is_usable and obstacle():
        sys.exit(f"{SUPPORTED} This is {obstacle()}.")
    print(f"Installing {requirements} into {ENVIRONMENT}, once.", file=sys.stderr)
    # Compiling as modules are first used is far quicker than compiling all of them now.
    pip = [str(PYTHON), "-m", "pip", "install", "--no-compile", "--disable-pip-version-check"]
    try:
        if not is_usable:
            venv.create(ENVIRONMENT, clear=True, with_pip=True)
        for wanted in (["-r", requirements], ["--no-deps", "-e", "."]):
            subprocess.run([*pip, *wanted], cwd=ROOT, stdout=2, check=True)
    except subprocess.CalledProcessError:
        sys.exit(
            "The installation failed, as shown above. If a download broke off, run the same "
            f"command again. {SUPPORTED}"
        )
    put_checkout_on_path()
    for included in REQUIREMENTS[: REQUIREMENTS.index(requirements) + 1]:
        (ENVIRONMENT / f"installed-{included}").write_text(state.hexdigest())


def put_checkout_on_path() -> None:
    """Otherwise Python, started beside a clone that is called `cijie`, takes it for the package."""
    for pattern in ("Lib/site-packages", "lib/*/site-packages"):
        for packages in ENVIRONMENT.glob(pattern):
            (packages / "cijie-checkout.pth").write_text(os.path.relpath(ROOT, packages))


def main(arguments: list[str]) -> int:
    install(requirements_for(arguments))
    if arguments[:1] == ["test"]:
        # Files go out in their own order, so the slow browser tests come first.
        sharing = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]
        return subprocess.call([PYTHON, "-m", "pytest", *sharing, *arguments[1:]], cwd=ROOT)
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["serve", *arguments]
    return subprocess.call([PYTHON, "-m", "cijie", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
