"""The whole diagnosis with two absorbed factors, against pyfixest's fit alone."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pyfixest

import hatspace
from benchmarks.timing import race, report

FORMULA = "y ~ x0 + x1 + x2 + x3 + x4 | worker + firm"
IDS = {
    "serial": lambda worker: worker,
    "nine-digit": lambda worker: 10**8 + worker * 17_389,
    "text": lambda worker: "w" + worker.astype(str),
}


def panel(rows, workers, firms, movers):
    """A share `movers` of the rows are away from the worker's own firm. Few make it a hard case."""
    random = np.random.default_rng()
    worker = random.integers(workers, size=rows)
    home = random.integers(firms, size=workers)[worker]
    firm = np.where(random.random(rows) < movers, random.integers(firms, size=rows), home)
    effects = random.normal(size=workers)[worker] + random.normal(size=firms)[firm]
    frame = pd.DataFrame({f"x{at}": effects + random.normal(size=rows) for at in range(5)})
    y = frame.sum(axis=1) + effects + random.normal(size=rows)
    return frame.assign(y=y, worker=worker, firm=firm)


def against_pyfixest(workers, firms, movers=1.0, rows=1_000_000, ids="serial"):
    frame = panel(rows, workers, firms, movers)
    frame["worker"] = IDS[ids](frame["worker"])
    ours = partial(hatspace.diagnose, frame, formula=FORMULA)
    peer = partial(pyfixest.feols, FORMULA, frame, vcov="iid")
    np.testing.assert_allclose(ours().estimates.coefficients, peer().coef(), rtol=1e-6)
    tracemalloc.start()
    ours()
    megabytes = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    label = f"{rows:,} rows, {workers:,} + {firms:,} levels"
    if movers < 1:
        label += f", {movers:.0%} movers"
    if ids != "serial":
        label += f", {ids} ids"
    times = race({"ours": ours, "peer": peer})
    report(f"{label}, peak {megabytes:.0f} MB", *times.values(), "pyfixest", 2)


if __name__ == "__main__":
    against_pyfixest(50_000, 20)
    against_pyfixest(49_000, 1_000)
    against_pyfixest(25_000, 25_000)
    against_pyfixest(45_000, 5_000, movers=0.05)
    against_pyfixest(50_000, 20, ids="nine-digit")
    against_pyfixest(50_000, 20, ids="text")
