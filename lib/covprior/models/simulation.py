"""The one simulation from a model: its parameters first, and then its data sets in batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..priors.draws import Draws, draw_from
from ..support import arguments as check
from ..support.arguments import TINY, Array
from ..support.distributions import is_frozen
from .families import Given
from .specification import Specification
from .terms import Flat, Term

_BATCH_FLOATS = 2**17  # A batch's arrays then stay in the CPU's cache.
_LEAST_BATCHES = 8


@dataclass(frozen=True, eq=False)
class Parameters:
    """n draws of all but the random effects. What has no proper prior is NaN, or None."""

    covariances: tuple[Draws, ...]
    beta: Array
    dispersion: Array | None


class Batch(NamedTuple):
    """The data sets of the draws in `part`: each term's effects, and what they lead to."""

    part: slice
    effects: list[Array]
    given: Given


def draw_parameters(model: Specification, n: int, rng: np.random.Generator) -> Parameters:
    """Draw each term's covariance matrix, the fixed effects, and sigma or shape."""
    covariances = []
    for term in model.terms:
        draws = draw_from(term.prior, n, rng)
        covariances.append(Draws(draws.tau, draws.corr, term.names))
    beta = np.empty((n, len(model.beta)))
    for k, prior in enumerate(model.beta.values()):
        beta[:, k] = _draw(prior, n, rng)
    dispersion = None
    if model.dispersion is not None:
        dispersion = np.maximum(_draw(model.dispersion, n, rng), TINY)
    return Parameters(tuple(covariances), beta, dispersion)


def batches(
    model: Specification, parameters: Parameters, rng: np.random.Generator
) -> Iterator[Batch]:
    """Draw the effects and form the linear predictor, in memory that does not grow with n.

    All coefficients of one draw, fixed and random, make one vector. One sparse matrix
    turns that into the linear predictor.
    """
    design, n = model.design, len(parameters.beta)
    blocks = [sparse.csr_array(model.X), *map(_spread_out, model.terms)]
    W = sparse.hstack([*blocks, sparse.csr_array(design.offset[:, None])], format="csr")
    factors = [d.tau[:, :, None] * np.linalg.cholesky(d.corr) for d in parameters.covariances]

    width = max(W.shape)
    budget = min(_BATCH_FLOATS, width * (n // _LEAST_BATCHES))
    for part in check.chunks(n, width, budget):
        m = part.stop - part.start
        effects: list[Array] = [
            rng.standard_normal((m, len(term.labels), len(term.names))) @ factor[part].mT
            for term, factor in zip(model.terms, factors, strict=True)
        ]
        flattened = [b.reshape(m, -1) for b in effects]
        coefficients = np.hstack([parameters.beta[part], *flattened, np.ones((m, 1))])
        linear = np.ascontiguousarray((W @ coefficients.T).T)
        dispersion = None if parameters.dispersion is None else parameters.dispersion[part, None]
        yield Batch(part, effects, Given(linear, dispersion, design.trials))


def flat_advice(model: Specification) -> str:
    """Say why a model with a flat prior has no outcomes, and what to add."""
    return (
        f"The prior of {', '.join(model.flat)} is flat, which is brms's default, and nothing can "
        "be simulated from a flat prior. Add one such as prior(normal(0, ...), class = b)."
    )


def _draw(prior: Any, n: int, rng: np.random.Generator) -> Array:
    if is_frozen(prior):
        return prior.rvs(n, random_state=rng)
    return np.full(n, np.nan if isinstance(prior, Flat) else prior)


def _spread_out(term: Term) -> Any:
    """Z with q columns for each group. A row is zero outside those of its own group."""
    N, q = term.Z.shape
    columns = q * term.index[:, None] + np.arange(q)
    layout = term.Z.ravel(), columns.ravel(), np.arange(0, N * q + 1, q)
    return sparse.csr_array(layout, shape=(N, q * len(term.labels)))
