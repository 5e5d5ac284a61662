"""Batches, the disk and a cluster all give the answer that memory gives."""

import os
import signal
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.api as sm
import xlsxwriter
from dask import dataframe as dd
from distributed import Client, LocalCluster

import hatspace
from hatspace import progress
from hatspace.diagnosis.report import make_report
from hatspace.models.model import Model
from hatspace.tables import lines, spool
from hatspace.tables.cluster import on_cluster
from hatspace.tables.reader import read_table

ROWS = 60_000


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(3)
    a, b, c = random.normal(size=(3, ROWS)).round(4)
    kind = random.choice(["red", "green"], ROWS).astype(object)
    kind[-5:] = "late"
    near = c + random.normal(size=ROWS) / 50
    y = a + 2 * c + 3 * (kind == "late") + random.normal(size=ROWS)
    y[::1000] = np.nan
    return pd.DataFrame(
        {"a": a, "b": b, "total": (a + b).round(4), "c": c, "near": near, "kind": kind, "y": y}
    )


@pytest.fixture
def csv(frame, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "_BLOCK", 200_000)
    monkeypatch.setattr(spool, "_MEMORY_BYTES", 1_000_000)
    frame.to_csv(tmp_path / "large.csv", index=False)
    return tmp_path / "large.csv"


def assert_right(report, frame):
    rows = frame.dropna()
    X = pd.get_dummies(rows[["a", "b", "c", "near", "kind"]], drop_first=True, dtype=float)
    peer = sm.OLS(rows["y"], sm.add_constant(X)).fit()
    assert (report["rank"], report["rows_used"]) == (7, len(rows))
    assert [found["columns"] for found in report["dependencies"]] == [
        ["a", "b", "total"],
        ["c", "near"],
    ]
    for ours, theirs in (("c", "c"), ("kind[late]", "kind_late")):
        assert report["coefficients"][ours] == pytest.approx(peer.params[theirs], rel=1e-9)
        assert report["standard_errors"][ours] == pytest.approx(peer.bse[theirs], rel=1e-9)


def test_csv_in_batches_with_a_level_that_comes_last(csv, frame, diagnose_json):
    assert_right(diagnose_json(csv, "--target", "y"), frame)


def test_a_pass_can_be_cancelled_inside_one_batch(frame):
    def cancel(stage, share):
        raise InterruptedError

    (batch,) = read_table(frame).run(lambda batch: batch)
    with progress.watched_by(cancel), pytest.raises(InterruptedError):
        list(batch.split(1000))


def test_parquet_and_frames(frame, tmp_path):
    pl.from_pandas(frame).write_parquet(tmp_path / "large.parquet")
    for source in (tmp_path / "large.parquet", frame):
        assert_right(hatspace.diagnose(source, "y").to_dict(), frame)


def test_a_stray_word_late_in_the_file_is_named(csv):
    with csv.open("a") as file:
        file.write("1,2,3,oops,5,red,6\n1,2,3,4,5,red,6\n")
    assert f"'oops' in row {ROWS + 2:,}" in " ".join(read_table(csv).notes)


@pytest.fixture
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        LocalCluster(host="127.0.0.1", silence_logs=50, **options) as local,
        Client(local) as client,
    ):
        yield client


def test_a_dask_frame_and_the_scheduler_option(cluster, frame, csv, diagnose_json):
    assert_right(hatspace.diagnose(dd.from_pandas(frame, npartitions=6), "y").to_dict(), frame)
    assert_right(
        diagnose_json(csv, "--target", "y", "--scheduler", cluster.scheduler.address), frame
    )


def test_prune_and_features_alone_on_a_cluster(cluster, csv, cli):
    for command in (["prune", csv, "--target", "y", "--max-vif", "1.0001"], ["prune", csv]):
        here = cli(*command)
        assert here[0] == 0
        assert cli(*command, "--scheduler", cluster.scheduler.address)[:2] == here[:2]


def test_a_worker_that_is_stopped_mid_run_costs_nothing(cluster, frame, csv):
    workers = list(cluster.run(os.getpid).values())

    def stop_one(stage, share):
        if stage == "Fitting" and share < 0.5 and len(workers) == 2:
            os.kill(workers.pop(), signal.SIGKILL)

    with (
        on_cluster(read_table(csv), cluster.scheduler.address) as table,
        progress.watched_by(stop_one),
    ):
        assert_right(make_report(table, Model("y")).to_dict(), frame)
    assert len(workers) == 1


def wide(path):
    path.write_text(
        "\n".join(",".join(f"{start}{at}" for at in range(2001)) for start in ("c", "", "1"))
    )


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(520):
            archive.writestr(f"xl/worksheets/sheet{number}.xml", b" " * 2**20)


def far_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "c1")
        sheet.write(1_000_000, 16_000, 1)


def levels(path):
    path.write_text("c0,c1\n" + "".join(f"name {at % 300},{at}\n" for at in range(900)))


@pytest.mark.parametrize(
    ("write", "options", "cause"),
    [
        (wide, [], "limit is 2,000"),
        (bomb, [], "limit is 512 MB"),
        (far_cell, [], "20,000,000 cells"),
        (levels, ["--features", "c0"], "200 levels"),
        (lambda path: path.write_text("c0,c1\n1,2\n3,4"), ["--degree", "c0=999999999"], "1 to 12"),
    ],
)
def test_past_a_limit_it_refuses_under_a_cap_on_memory_and_time(tmp_path, write, options, cause):
    resource = pytest.importorskip("resource")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    write(tmp_path / "table")
    command = [sys.executable, "-m", "hatspace", "diagnose", tmp_path / "table", "--target", "c1"]
    one_thread = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}
    ended = subprocess.run(
        [*command, *options],
        capture_output=True,
        text=True,
        preexec_fn=cap,
        env=one_thread,
        check=False,
    )
    assert ended.returncode == 2
    assert cause in ended.stderr
