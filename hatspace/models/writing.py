"""A model written out as a formula, in Hatspace's own syntax."""

from hatspace.models.model import Model
from hatspace.models.syntax import quoted


def formula_text(model: Model) -> str:
    """For a model whose features are listed. Reading it back gives the same terms.

    >>> formula_text(Model("y", ("a", "b c"), intercept=False, degrees=(("a", 2),)))
    'y ~ 0 + poly(a, 2) + `b c`'
    """

    def variable(name: str, degree: int = 1) -> str:
        text = model.source(name) or quoted(name)
        return f"poly({text}, {degree})" if degree > 1 else text

    def product(name: str) -> str:
        return ":".join(variable(*power) for power in model.powers(name))

    features = [product(name) for name in model.features or ()]
    right = " + ".join(features if model.spans_constant else ["0", *features]) or "1"
    left = f"{variable(model.target)} ~" if model.target else "~"
    absorbed = " + ".join(map(product, model.absorbed))
    return f"{left} {right} | {absorbed}" if absorbed else f"{left} {right}"
