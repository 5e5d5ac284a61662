import statistics
import time

import numpy as np


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(runners, rounds=5):
    """The median time of each, taken in turns so that a busy moment hits all alike."""
    times = {name: [] for name in runners}
    for _ in range(rounds):
        for name, work in runners.items():
            times[name].append(seconds(work))
    return {name: statistics.median(found) for name, found in times.items()}


def shown(duration):
    return f"{duration:.3g} s" if duration >= 1 else f"{1000 * duration:.3g} ms"


def report(label, ours, peer, peer_name="", target=None):
    """One row of a Markdown table. The ratio says how many times faster Hatspace is."""
    goal = (
        "" if target is None else f"{target:g}×" + ("" if peer / ours >= target else " **missed**")
    )
    cells = [label, shown(ours), f"{shown(peer)} {peer_name}".strip(), f"{peer / ours:.3g}×", goal]
    print("| " + " | ".join(cells) + " |", flush=True)


def simulated(rows, columns, condition=1.0):
    """X and y from a fresh seed, so that nothing can be tuned to them."""
    random = np.random.default_rng()
    X = random.standard_normal((rows, columns))
    if condition > 1:
        turn = np.linalg.qr(random.standard_normal((columns, columns)))[0]
        X = X @ (np.geomspace(1, 1 / condition, columns)[:, None] * turn)
    return X, X @ random.standard_normal(columns) + random.standard_normal(rows)


def simulated_table(rows, columns):
    """With mixed units, offsets, and one near dependency to find."""
    X, y = simulated(rows, columns)
    X[:, -1] = X[:, 0] + X[:, 1] + X[:, -1] / 30
    table = {f"x{at}": (X[:, at] + at % 5) * 10.0 ** (at % 3) for at in range(columns)}
    return {**table, "y": y}
