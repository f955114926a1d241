"""The dialect of PyMC 5 and 6."""

import math

from ..models.specification import Specification
from .python import Dialect
from .spellings import Law, indented, literal

_LKJ = '''\
def lkj_cholesky(name, q, eta):
    """The Cholesky factor of an LKJ matrix, from its independent partial correlations."""
    i, j = np.tril_indices(q, -1)
    alpha = eta + (q - 2 - j) / 2
    partial = pt.set_subtensor(pt.zeros((q, q))[i, j], 2 * pm.Beta(name, alpha, alpha) - 1)
    used = pt.log1p(-partial**2)  # Each entry takes a share of what is left of its row.
    return (partial + pt.eye(q)) * pt.exp((used.cumsum(axis=1) - used) / 2)
'''


class PyMC(Dialect):
    """PyMC's own LKJ classes differ between versions, or add scales of their own."""

    target = "pymc"
    imports = "import numpy as np\nimport pymc as pm\nimport pytensor.tensor as pt\n"
    array = "pt"
    helpers = {"lkj_cholesky": _LKJ}

    def unknown(self, name: str, law: Law | None) -> str:
        """Declare a parameter. None is the flat prior."""
        if law is None:
            return f"pm.Flat({name})"
        if not law.cut:
            return f"pm.{law.function}({name}, {law.arguments})"
        ends = (("lower", law.low), ("upper", law.high))
        bounds = ", ".join(f"{word}={end}" for word, end in ends if math.isfinite(end))
        return f"pm.Truncated({name}, pm.{law.function}.dist({law.arguments}), {bounds})"

    def saved(self, name: str, value: str) -> str:
        """Keep a computed value among the draws."""
        return f"pm.Deterministic({name}, {value})"

    def lkj_factor(self, q: int, eta: float) -> str:
        """Declare the Cholesky factor of an LKJ matrix."""
        return f'lkj_cholesky(prefix + "partials_from_0_to_1", {q}, eta={literal(eta)})'

    def normals(self, q: int) -> str:
        """Declare J rows of q standard normals."""
        return f'pm.Normal(prefix + "u", 0, 1, shape=(J, {q}))'

    def weight(self, name: str, law: Law, value: str) -> str:
        """Multiply the prior by a density at a value."""
        return f"pm.Potential({name}, pm.logp(pm.{law.function}.dist({law.arguments}), {value}))"

    def taken(self) -> list[str]:
        """Move on to another prefix, if the model has these names already."""
        return [
            'while prefix + "b" in pm.modelcontext(None).named_vars:  # An earlier term\'s name.',
            '    prefix += "next_"',
        ]

    def whole(self, model: Specification, body: list[str]) -> list[str]:
        """Define the model, from the lines that lead up to mu."""
        call = model.outcome_law.likelihood.pymc.replace("(", '("y", ', 1)
        return [
            "def build_model(data):",
            '    """Use it as pm.sample(model=build_model(prepare(df)))."""',
            "    with pm.Model() as model:",
            *indented([*body, f'pm.{call[:-1]}, observed=data["y"])'], 8),
            "    return model",
        ]
