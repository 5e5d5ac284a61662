"""`hatspace diagnose` from process start, against a pandas and statsmodels script."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from benchmarks.timing import race, report, shown, simulated_table

PEER = """
import sys, pandas as pd, statsmodels.api as sm
frame = pd.read_csv(sys.argv[1])
print(sm.OLS(frame["y"], sm.add_constant(frame.drop(columns="y"))).fit().params)
"""
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def ours(path):
    return [sys.executable, "-m", "hatspace", "diagnose", os.fspath(path), "--target", "y"]


def write_table(path, rows, columns=20):
    """As CSV with six decimals, or as Parquet."""
    parts = [
        pl.DataFrame(simulated_table(min(rows, 10**6), columns)) for _ in range(-(-rows // 10**6))
    ]
    if path.suffix == ".csv":
        pl.concat(parts).write_csv(path, float_precision=6)
    else:
        pl.concat(parts).write_parquet(path)
    return path


def against_the_script(path, label, rounds):
    def runner(command):
        return lambda: subprocess.run(command, capture_output=True, check=True)

    times = race(
        {"ours": runner(ours(path)), "peer": runner([sys.executable, "-c", PEER, path])}, rounds
    )
    report(label, *times.values(), target=2)


def growth(folder, suffix):
    for rows in (10**6, 10**7):
        path = write_table(folder / f"large{suffix}", rows)
        start = time.perf_counter()
        # A small go-between, since a child starts with its parent's peak.
        kilobytes = int(subprocess.check_output([sys.executable, "-c", PEAK, *ours(path)]))
        taken = shown(time.perf_counter() - start)
        print(f"| {rows:,} × 20, {suffix[1:]} | {taken} | {kilobytes / 1024:.0f} MB |", flush=True)
        path.unlink()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        against_the_script(write_table(folder / "small.csv", 100, 6), "100 × 6 CSV", 7)
        against_the_script(write_table(folder / "large.csv", 10**6), "1,000,000 × 20 CSV", 3)
        growth(folder, ".csv")
        growth(folder, ".parquet")
