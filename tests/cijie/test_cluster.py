"""On a real scheduler and workers, each a process on loopback. The last tests kill them."""

import io
import itertools
import shutil
import socket
import sys
import tracemalloc

import pytest
from typer.testing import CliRunner

from cijie import CijieError, CijieWarning, Segmenter
from cijie.cli import build_app
from cijie.core import cluster as clustering
from cijie.core.cluster import on_cluster
from cijie.core.formats.records import Output, ReadOptions
from cijie.core.formats.sources import Gauge
from cijie.core.models.loading import model_folder
from cijie.core.pipeline import FileTask
from scripts.local_cluster import running_cluster

LINES = [f"王建华第{n}次见到两位科学家，他们喜欢青霜釉。" if n % 7 else "" for n in range(60)]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster"), workers=2) as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def _small_tasks(monkeypatch):
    monkeypatch.setattr(clustering, "_TASK_CHARACTERS", 100)


@pytest.fixture
def text(tmp_path):
    (path := tmp_path / "text.txt").write_text("\n".join(LINES), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def segmenter():
    return Segmenter(force="喜欢青霜釉", suggest="两位")


@pytest.mark.parametrize("output", ["text", "jsonl", "conllu", "csv"])
def test_the_output_is_that_of_one_process(cluster, segmenter, text, output):
    alone, shared = io.BytesIO(), io.BytesIO()
    segmenter.segment_files(text, alone, "pku,unc", format=output)
    segmenter.segment_files(text, shared, "pku,unc", format=output, cluster=cluster.address)
    assert shared.getvalue() == alone.getvalue() != b""


def test_a_comparison_is_that_of_one_process(cluster, text):
    def compared(*options):
        arguments = ["compare", str(text), "-c", "pku,msra", "--evidence", "--json", *options]
        return CliRunner().invoke(build_app(["compare"]), arguments, catch_exceptions=False).stdout

    assert compared("--cluster", str(cluster.scheduler_file)) == compared() != ""


def test_progress_follows_what_is_written_and_not_what_is_read(cluster, segmenter, text):
    reports = []
    task = FileTask([text], ReadOptions(), io.BytesIO(), Output.TEXT)
    with on_cluster(segmenter.engine, cluster.address) as engine:
        task.run(engine, ["PKU"], Gauge(reports.append))
    assert reports[0] < text.stat().st_size / 4
    assert reports[-1] == text.stat().st_size


def test_an_endless_input_is_read_only_a_little_ahead(cluster, segmenter):
    numbers = itertools.count()
    with on_cluster(segmenter.engine, cluster.address) as engine:
        results = engine.stream((LINES[1] * 5 for _ in numbers), "PKU")  # each line is a task
        assert len(list(itertools.islice(results, 20))) == 20
    assert next(numbers) <= 20 + 2 * clustering._TASKS_A_THREAD


def test_the_client_keeps_nothing_of_what_it_has_sent(cluster, segmenter):
    size, count = 200_000, 50
    with on_cluster(segmenter.engine, cluster.address) as engine:
        tracemalloc.start()
        sent = sum(engine.cluster.map(len, itertools.repeat(bytes(size), count)))
        kept, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert sent == size * count
    assert kept < sent / 4


def test_a_worker_s_mistake_gets_its_own_line_and_no_output(cluster, text, tmp_path):
    segmenter = Segmenter(folder := shutil.copytree(model_folder("lstm"), tmp_path / "mine"))
    shutil.rmtree(folder)
    with pytest.raises(CijieError, match=r"Unknown model '.*mine'"):
        segmenter.segment_files(text, out := tmp_path / "out.txt", cluster=cluster.address)
    assert not out.exists()


def test_a_wrong_address_or_a_missing_dask_is_named(segmenter, text, monkeypatch):
    monkeypatch.setattr(clustering, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        for address in (f"tcp://{place}", f"no-scheme://{place}", f"{text}.json", str(text), ""):
            with pytest.raises(CijieError, match="No Dask scheduler answers"):
                segmenter.segment_files(text, io.BytesIO(), cluster=address)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CijieError, match="needs Dask"):
        segmenter.segment_files(text, io.BytesIO(), cluster="")


def test_nothing_is_lost_with_one_worker_or_with_all(cluster, segmenter):
    _, first, second = cluster.processes
    with on_cluster(segmenter.engine, cluster.address) as engine:
        results = engine.stream(LINES * 2, "PKU")
        found = list(itertools.islice(results, 10))
        first.kill()
        found += itertools.islice(results, 40)
        second.kill()
        cluster.start_worker()
        found += results
    assert found == list(segmenter.compare_many(LINES * 2, "PKU"))


def test_it_waits_for_a_worker_and_says_when_the_scheduler_is_gone(cluster, segmenter):
    scheduler, *workers = cluster.processes
    for worker in workers:
        worker.kill()
        worker.wait()

    def lines():
        yield LINES[1] * 5
        scheduler.kill()
        yield from LINES

    with (
        pytest.warns(CijieWarning, match="no worker yet"),
        pytest.raises(CijieError, match="broke off"),
        on_cluster(segmenter.engine, cluster.address) as engine,
    ):
        list(engine.stream(lines()))
