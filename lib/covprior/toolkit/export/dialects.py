"""How PyMC and NumPyro each declare things. Every `name` is code that gives a variable's name.

`array` is the module with stack, eye and sort. A program gets one of the `helpers` if it calls it.
Code for one term has the library's `own_lkj`, if any, and moves on from a prefix that is `taken`.
"""

import math

from .spellings import Law, indented

_LKJ = '''\
def lkj_cholesky(name, q, eta):
    """The Cholesky factor of an LKJ matrix, from the log odds of its partial correlations."""
    i, j = np.tril_indices(q, -1)
    alpha = eta + (q - 2 - j) / 2
    odds = {odds}
    place = np.zeros((q, q), dtype=int)
    place[i, j] = 1 + np.arange(len(i))
    half = xp.concatenate([xp.zeros(1), odds / 2])[place]
    used = -xp.log(xp.cosh(half))  # Each entry takes a share of what is left of its row.
    return (xp.tanh(half) + xp.eye(q)) * xp.exp(used.cumsum(axis=1) - used)
'''
_INCREASING = '''\
class Increasing(dist.Independent):
    """Independent values, which MCMC keeps in increasing order."""

    support = dist.constraints.ordered_vector
'''


class PyMC:
    """PyMC 5 and 6. Their own LKJ classes differ, or add scales of their own."""

    target = "pymc"
    imports = (
        "import numpy as np",
        "import pandas as pd",
        "import pymc as pm",
        "import pytensor.tensor as pt",
    )
    array = "pt"
    own_lkj = ""
    taken = (
        'while prefix + "b" in pm.modelcontext(None).named_vars:  # An earlier term\'s name.',
        '    prefix += "next_"',
    )
    helpers = {
        "lkj_cholesky": _LKJ.format(
            odds="pm.CustomDist(name, alpha, shape=len(i), dist=lambda a, size: "
            "xp.log(1 / pm.Beta.dist(a, a, size=size) - 1))"
        )
    }

    def unknown(self, name: str, law: Law | None) -> str:
        """Declare a parameter. None is the flat prior."""
        if law is None:
            return f"pm.Flat({name})"
        if not law.cut:
            return f"pm.{law.function}({name}, {law.arguments})"
        bounds = _bounds(law, "lower", "upper")
        return f"pm.Truncated({name}, pm.{law.function}.dist({law.arguments}), {bounds})"

    def increasing(self, name: str, law: Law, count: int) -> str:
        """Declare a vector that MCMC keeps in order, and forward sampling does not."""
        order = (
            f"transform=pm.distributions.transforms.ordered, initval=np.linspace(-1, 1, {count})"
        )
        return f'pm.{law.function}({name}, {law.arguments}, dims="threshold", {order})'

    def saved(self, name: str, value: str, dims: str = "") -> str:
        """Keep a computed value among the draws."""
        if dims:
            return f"pm.Deterministic({name}, {value}, dims={dims})"
        return f"pm.Deterministic({name}, {value})"

    def normals(self, name: str, J: str, q: int, key: str = "") -> list[str]:
        """Set z to J rows of q standard normals. The term's `key` names their dimensions."""
        size = f'dims=("{key}_level", "{key}_effect")' if key else f"shape=({J}, {q})"
        return [f"z = pm.Normal({name}, 0, 1, {size})"]

    def weight(self, name: str, law: Law, value: str) -> str:
        """Multiply the prior by a density at a value."""
        return f"pm.Potential({name}, pm.logp(pm.{law.function}.dist({law.arguments}), {value}))"

    def whole(self, body: list[str], likelihood: str) -> list[str]:
        """Define the model, from the lines that lead up to its likelihood."""
        call = likelihood.replace("(", '("y", ', 1)[:-1]
        return [
            "def build_model(data):",
            '    """Use it as pm.sample(model=build_model(prepare(df)))."""',
            '    with pm.Model(coords=data["coords"]) as model:',
            *indented([*body, f'pm.{call}, observed=data["y"], dims="row")'], 8),
            "    return model",
        ]


class NumPyro:
    """The same for NumPyro, which itself refuses a name that is taken."""

    target = "numpyro"
    imports = (
        "import jax.numpy as jnp",
        "import numpy as np",
        "import numpyro",
        "import numpyro.distributions as dist",
        "import pandas as pd",
        "from jax.scipy import special",
    )
    array = "jnp"
    own_lkj = 'numpyro.sample(prefix + "L", dist.LKJCholesky({q}, concentration={eta}))'
    taken = ()
    helpers = {
        "lkj_cholesky": _LKJ.format(
            odds="numpyro.sample(name, dist.TransformedDistribution(\n"
            "        dist.Beta(alpha, alpha), dist.transforms.SigmoidTransform().inv).to_event(1))"
        ),
        "Increasing": _INCREASING,
    }

    def unknown(self, name: str, law: Law | None) -> str:
        if law is None:
            return f"numpyro.sample({name}, dist.ImproperUniform(dist.constraints.real, (), ()))"
        if not law.cut:
            return f"numpyro.sample({name}, dist.{law})"
        bounds = _bounds(law, "low", "high")
        return f"numpyro.sample({name}, dist.TruncatedDistribution(dist.{law}, {bounds}))"

    def increasing(self, name: str, law: Law, count: int) -> str:
        return f"numpyro.sample({name}, Increasing(dist.{law}.expand([{count}]), 1))"

    def saved(self, name: str, value: str, dims: str = "") -> str:
        return f"numpyro.deterministic({name}, {value})"

    def normals(self, name: str, J: str, q: int, key: str = "") -> list[str]:
        if not key:
            return [f"z = numpyro.sample({name}, dist.Normal(0, 1).expand([{J}, {q}]).to_event(2))"]
        return [
            f'with numpyro.plate("{key}_level", {J}, dim=-2), numpyro.plate("{key}_effect", {q}):',
            f"    z = numpyro.sample({name}, dist.Normal(0, 1))",
        ]

    def weight(self, name: str, law: Law, value: str) -> str:
        return f"numpyro.factor({name}, dist.{law}.log_prob({value}))"

    def whole(self, body: list[str], likelihood: str) -> list[str]:
        return [
            "def model(data):",
            '    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df)).',
            "",
            "    To see the correlations, call print_summary(exclude_deterministic=False).",
            '    """',
            *indented(body, 4),
            '    with numpyro.plate("row", len(mu)):',
            f'        numpyro.sample("y", dist.{likelihood}, obs=data["y"])',
        ]


def _bounds(law: Law, low: str, high: str) -> str:
    ends = ((low, law.low), (high, law.high))
    return ", ".join(f"{word}={end}" for word, end in ends if math.isfinite(end))
