"""The dialect of NumPyro."""

import math

from ..models.specification import Specification
from .python import Dialect
from .spellings import Law, indented, literal


class NumPyro(Dialect):
    """Writes for NumPyro, which has the LKJ prior's Cholesky factor ready made."""

    target = "numpyro"
    imports = "import jax.numpy as jnp\nimport numpyro\nimport numpyro.distributions as dist\n"
    array = "jnp"

    def unknown(self, name: str, law: Law | None) -> str:
        """Declare a parameter. None is the flat prior."""
        if law is None:
            return f"numpyro.sample({name}, dist.ImproperUniform(dist.constraints.real, (), ()))"
        if not law.cut:
            return f"numpyro.sample({name}, dist.{law})"
        ends = (("low", law.low), ("high", law.high))
        bounds = ", ".join(f"{word}={end}" for word, end in ends if math.isfinite(end))
        return f"numpyro.sample({name}, dist.TruncatedDistribution(dist.{law}, {bounds}))"

    def saved(self, name: str, value: str) -> str:
        """Keep a computed value among the draws."""
        return f"numpyro.deterministic({name}, {value})"

    def lkj_factor(self, q: int, eta: float) -> str:
        """Declare the Cholesky factor of an LKJ matrix."""
        return f'numpyro.sample(prefix + "L", dist.LKJCholesky({q}, concentration={literal(eta)}))'

    def normals(self, q: int) -> str:
        """Declare J rows of q standard normals."""
        return f'numpyro.sample(prefix + "u", dist.Normal(0, 1).expand([J, {q}]).to_event(2))'

    def weight(self, name: str, law: Law, value: str) -> str:
        """Multiply the prior by a density at a value."""
        return f"numpyro.factor({name}, dist.{law}.log_prob({value}))"

    def taken(self) -> list[str]:
        """NumPyro cannot be asked which names are in use; it refuses a second use itself."""
        return []

    def whole(self, model: Specification, body: list[str]) -> list[str]:
        """Define the model, from the lines that lead up to mu."""
        likelihood = model.outcome_law.likelihood.numpyro
        return [
            "def model(data):",
            '    """Use it as MCMC(NUTS(model), ...).run(key, prepare(df))."""',
            *indented(body, 4),
            '    with numpyro.plate("rows", len(mu)):',
            f'        numpyro.sample("y", dist.{likelihood}, obs=data["y"])',
        ]
