"""Simulated tables with known overlap, and a judge of reports that uses numpy alone."""

import re

import numpy as np

KINDS = (
    "copy", "units", "sum", "near pair", "near sum", "trap", "flag", "nested", "level mean",
    "twin factors", "number by factor", "shared level",
)  # fmt: skip
EXACT = {"copy", "units", "sum", "trap", "flag", "nested", "level mean", "shared level"}


def labels(codes, prefix):
    return np.array([f"{prefix}{code}" for code in codes])


def unrelated(random, rows, prefix="u"):
    """Numbers of many shapes and scales, flags, and factors with uneven levels."""
    columns = {}
    for at in range(random.integers(2, 9)):
        draw = random.choice([random.normal, random.uniform, random.lognormal])
        values = draw(size=rows) if at % 4 < 3 else 1.0 * (random.random(rows) < 0.3)
        columns[f"{prefix}{at}"] = (values + random.choice([0, 50])) * 10.0 ** random.integers(
            -3, 4
        )
    for at in range(random.integers(0, 4)):
        shares = random.dirichlet(np.full(random.integers(2, max(rows // 20, 3)), 3.0))
        columns[f"{prefix}f{at}"] = labels(random.choice(len(shares), rows, p=shares), "L")
    return columns


def planted(random, rows, kind, prefix="p"):
    a, b, noise = random.normal(size=(3, rows))
    codes, other = random.permutation(rows) % 6, random.permutation(rows) % 5
    stray = np.arange(rows) < rows // 100 + 1
    made = {
        "copy": lambda: [a, a.copy()],
        "units": lambda: [a, 1.8 * a + 32],
        "sum": lambda: [a, b, 2 * a - b],
        "near pair": lambda: [a, a + noise / 6],
        "near sum": lambda: [a, b, a + b + noise / 6],
        "trap": lambda: [1.0 * (codes % 3 == level) for level in range(3)],
        "flag": lambda: [labels(codes, "k"), 1.0 * (codes == random.integers(6))],
        "nested": lambda: [labels(codes, "city"), labels(codes // 2, "land")],
        "level mean": lambda: [labels(codes, "k"), a[codes]],
        "twin factors": lambda: [labels(codes, "k"), labels(other + 5 * (codes % 2 ^ stray), "m")],
        "number by factor": lambda: [labels(codes, "k"), codes + noise / 4],
        "shared level": lambda: [labels(codes, "k"), labels(np.where(codes, other, 9), "m")],
    }[kind]()
    return {f"{prefix}{at}": column for at, column in enumerate(made)}


def with_target(random, columns):
    X = design(columns, list(columns))[:, 1:]
    signal = (
        (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-300) @ random.normal(size=X.shape[1])
    )
    return columns | {"y": signal + signal.std() * random.normal(size=len(X))}


def tangled(seed):
    """Up to three planted groups among unrelated columns, and one more that ties into them."""
    random = np.random.default_rng(seed)
    rows = int(random.integers(150, 700))
    columns = unrelated(random, rows)
    for at in range(random.integers(1, 4)):
        columns |= planted(random, rows, random.choice(KINDS), f"p{at}_")
    first, second = random.choice([n for n, c in columns.items() if c.dtype.kind == "f"], 2)
    scores = [(columns[n] - columns[n].mean()) / (columns[n].std() or 1) for n in (first, second)]
    columns["tie"] = random.choice(
        [scores[0] + 2 * scores[1], scores[0] * scores[1], scores[0] + random.normal(size=rows) / 9]
    )
    return with_target(random, columns)


def design(columns, features):
    parts = [np.ones(len(next(iter(columns.values()))))]
    for name in features:
        values = columns[name]
        if values.dtype.kind == "U":
            parts += [1.0 * (values == level) for level in np.unique(values)[1:]]
        else:
            parts.append((values - values.mean()) / (values.std() or 1))
    return np.column_stack(parts)


def fitted(columns, features):
    X = design(columns, features)
    return X @ np.linalg.lstsq(X, columns["y"], rcond=1e-10)[0]


def evaluated(equation, columns):
    """What the printed text misses by in each row, the size of its parts, and its names."""
    sides, size, names = [], 0.0, []
    for side in re.split(" [=≈] ", equation):
        total = 0.0
        for part in side.replace(" - ", " + -").split(" + "):
            value = -1.0 if part.startswith("-") else 1.0
            for factor in part.removeprefix("-").split(" * "):
                name, _, level = factor.removesuffix("]").partition("[")
                if name in columns:
                    names.append(name)
                    value = value * (columns[name] == level if level else columns[name])
                else:
                    value *= float(factor)
            total, size = total + value, size + np.abs(value)
        sides.append(total)
    return sides[0] - sides[1], size, names


def check_equation(equation, columns):
    miss, size, (lead, *others) = evaluated(equation, columns)
    if " = " in equation:
        assert np.abs(miss).max() <= 1e-13 * np.max(size), equation
    else:
        X, y = design(columns, others), columns[lead] - columns[lead].mean()
        best = np.linalg.norm(y - X @ np.linalg.lstsq(X, y)[0])
        assert np.linalg.norm(miss) <= 1.05 * best, equation
