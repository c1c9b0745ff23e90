"""Every example in docs/pipelines.md, run as it is written but for ports and the cluster's size."""

import doctest
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
import spacy

from cijie.api.spacy_tokenizer import create_tokenizer
from scripts.local_app import PATIENCE_SECONDS, running_server

MANUAL = (Path(__file__).parents[2] / "docs" / "pipelines.md").read_text(encoding="utf-8")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
SECTIONS = dict(re.findall(r"^## (.+?)\n(.*?)(?=^## |\Z)", MANUAL, re.MULTILINE | re.DOTALL))
EXAMPLES = sorted(
    {(title, block[0]) for title, text in SECTIONS.items() for block in BLOCK.findall(text)}
)
# It runs a job here and now, which is all that dask-jobqueue asks of SLURM.
SBATCH = '#!/bin/sh\ncp "$1" job.sh\nbash job.sh >job.log 2>&1 &\necho "Submitted batch job $!"\n'
ON_LOOPBACK = {
    "SCHEDULER_OPTIONS": {"dashboard_address": "127.0.0.1:0"},
    "WORKER_EXTRA_ARGS": ["--dashboard-address", "127.0.0.1:0", "--no-nanny"],
}

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the examples assume its shell")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("served")) as server:
        yield server
        assert "Traceback" not in server.log


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a command in the examples' folder. All that it leaves running is killed at the end."""
    (tmp_path / "news.txt").write_text("王建华见到两位科学家\n", encoding="utf-8")
    for name, script in (("sbatch", SBATCH), ("scancel", "#!/bin/sh\n")):
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}:{Path(sys.executable).parent}", prepend=":")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    for setting, value in ON_LOOPBACK.items():
        monkeypatch.setenv(f"DASK_JOBQUEUE__SLURM__{setting}", repr(value))
    started = []

    def start(*command):
        options = {"stdout": subprocess.PIPE, "encoding": "utf-8", "start_new_session": True}
        started.append(subprocess.Popen(command, **options))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def assert_prints(process, expected):
    printed = process.communicate(timeout=5 * PATIENCE_SECONDS)[0].strip()
    assert process.returncode == 0
    assert doctest.OutputChecker().check_output(expected.strip(), printed, doctest.ELLIPSIS), (
        printed
    )


def wait_for_port(port):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)


@pytest.mark.parametrize(("title", "language"), EXAMPLES)
def test_an_example_runs_as_shown(title, language, start, request):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    text = SECTIONS[title].replace("8786", str(port))
    text = text.replace('"ib0"', '"lo"').replace("jobs=50", "jobs=1")
    text = text.replace("--nworkers 2", "--no-nanny")
    if title == "HTTP":
        text = text.replace("http://127.0.0.1:8501", request.getfixturevalue("server").url)
    blocks = [(code, output) for kind, code, output in BLOCK.findall(text) if kind == language]
    if language == "pycon":
        # The entry point itself is tried on the installed wheel.
        spacy.registry.tokenizers.register("cijie.Tokenizer.v1", func=create_tokenizer)
        session = "\n".join(code for code, _ in blocks)
        examples = doctest.DocTestParser().get_doctest(session, {}, title, None, 0)
        assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed == 0
    elif language == "console":
        for step in "".join(code for code, _ in blocks).split("$ ")[1:]:
            command, _, output = step.replace("\\\n", "").partition("\n")
            process = start("bash", "-c", command.removesuffix(" &"))
            if command.endswith(" &"):
                wait_for_port(port)
            else:
                assert_prints(process, output)
    else:
        program = {"python": sys.executable, "r": "Rscript"}[language]
        if language == "r" and not (shutil.which(program) and has_httr()):
            pytest.skip("needs R and its package httr")
        for code, output in blocks:
            Path("example").write_text(code, encoding="utf-8")
            assert_prints(start(program, "example"), output)


def has_httr():
    return subprocess.run(["Rscript", "-e", "library(httr)"], capture_output=True).returncode == 0
