"""Installs Cijie into `.venv`, once, and starts it. Needs nothing but Python 3.11 or later.

python start.py               open the app
python start.py test          run the tests; further words go to pytest
python start.py segment ...   any other `cijie` command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(requirements: str) -> None:
    """Bring the environment up to date, unless nothing that it depends on has changed."""
    sources = [ROOT / "pyproject.toml", *sorted(ROOT.glob("requirements*.txt"))]
    state = hashlib.sha256(b"".join([os.fsencode(ROOT), *map(Path.read_bytes, sources)]))
    stamp = ENVIRONMENT / f"installed-{requirements}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == state.hexdigest():
        return
    print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", file=sys.stderr)
    try:
        if not any(PYTHON.parent.glob("pip*")) or not PYTHON.exists():
            venv.create(ENVIRONMENT, clear=True, with_pip=True)
        # Compiling as modules are first used is far quicker than compiling all of torch now.
        pip = [str(PYTHON), "-m", "pip", "install", "--no-compile", "--disable-pip-version-check"]
        subprocess.run([*pip, "-r", requirements, "-e", "."], cwd=ROOT, stdout=2, check=True)
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, as shown above. Run the same command to try again.")
    stamp.write_text(state.hexdigest())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Cijie needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        command = ["pytest", "--numprocesses=2", "--dist=loadfile", *arguments[1:]]
        return subprocess.call([PYTHON, "-m", *command], cwd=ROOT)
    install("requirements-bert.txt")
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["serve", *arguments]
    return subprocess.call([PYTHON, "-m", "cijie", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
