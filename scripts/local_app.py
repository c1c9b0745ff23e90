"""A real server on loopback and a real Chromium, for browser tests, benchmarks and screenshots."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

PATIENCE_SECONDS = 60
_SETTINGS = ("DATABASE_URL", "CIJIE_PASSPHRASE", "CIJIE_SIGN_IN")


@dataclass(frozen=True)
class Server:
    url: str
    home: Path  # its CIJIE_HOME
    pid: int

    @property
    def log(self) -> str:
        return (self.home / "server.log").read_text(encoding="utf-8", errors="replace")


@contextmanager
def running_server(
    home: Path, options: Sequence[str] = ("--model", "lstm"), env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """`cijie serve` on a free port, with its data in `home`."""
    command = [sys.executable, "-m", "cijie", "serve", "--port", "0", "--no-browser", *options]
    inherited = {name: value for name, value in os.environ.items() if name not in _SETTINGS}
    home.mkdir(parents=True, exist_ok=True)
    log = home / "server.log"
    with log.open("wb") as output:
        environment = {**inherited, "CIJIE_HOME": str(home), **(env or {})}
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        yield Server(announced_url(process, log), home, process.pid)
    finally:
        process.kill()
        process.wait()


def announced_url(process: subprocess.Popen[bytes], log: Path) -> str:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := re.search(r"Cijie is at (\S+) ", log.read_text(errors="replace"))):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"The server did not start:\n{log.read_text(errors='replace')}")
        time.sleep(0.05)
    return found[1]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium, or else the one from `playwright install chromium`."""
    with sync_playwright() as playwright:
        found = shutil.which("chromium-headless-shell") or shutil.which("chromium")  # lighter first
        yield playwright.chromium.launch(executable_path=found)


def settle(page: Page) -> None:
    """Wait until Streamlit has finished the run that is under way."""
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
    page.locator('[data-stale="true"]').first.wait_for(state="detached")
