"""The one simulation from a model: its parameters first, and then its data sets in batches."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ...priors.draws import Draws, draw_from
from ...support import arguments as check
from ...support.arguments import HUGE, TINY, Array
from ...support.distributions import describe, draw, is_frozen
from .design import ModelDesign
from .records import Given
from .specification import Specification
from .terms import Term
from .unknowns import Flat

_BATCH_FLOATS = 2**17  # A batch's arrays then stay in the CPU's cache.
_LEAST_BATCHES = 8
_MOST_TRIES = 1000


@dataclass(frozen=True, eq=False)
class Parameters:
    """n draws of all but the random effects. What has no proper prior is NaN.

    `beta` has each formula's coefficients, with shape (n, p). `constants` has the family's
    other parameters, with shape (n,), and any thresholds, with shape (K, n).
    """

    n: int
    covariances: tuple[Draws, ...]
    beta: Mapping[str, Array]
    constants: Mapping[str, Array]


class Batch(NamedTuple):
    """The data sets of the draws in `part`: each term's effects, and what they lead to."""

    part: slice
    effects: list[Array]
    given: Given


def draw_parameters(model: Specification, n: int, rng: np.random.Generator) -> Parameters:
    """Draw each term's covariance matrix, and then every other unknown."""
    covariances = []
    for term in model.terms:
        draws = draw_from(term.prior, n, rng)
        covariances.append(Draws(draws.tau, draws.corr, term.names))
    predictors = model.design.predictors if model.design else {}
    beta = {name: np.empty((n, len(one.columns))) for name, one in predictors.items()}
    for one in model.of_kind("b"):
        beta[one.parameter][:, one.place] = draw_values(one.prior, n, rng)
    constants = {
        name: np.maximum(draw_values(prior, n, rng), TINY)
        for name, prior in model.parameters.items()
    }
    if thresholds := model.of_kind("threshold"):
        constants["thresholds"] = increasing([one.prior for one in thresholds], n, rng)
    return Parameters(n, tuple(covariances), beta, constants)


def batches(
    model: Specification, parameters: Parameters, rng: np.random.Generator
) -> Iterator[Batch]:
    """Draw the effects and form the linear predictors, in memory that does not grow with n.

    A formula's coefficients in one draw, fixed and random, make one vector. One sparse
    matrix turns that into its linear predictor.
    """
    design, n = model.whole, parameters.n
    matrices = {name: _whole_matrix(design, model.terms, name) for name in design.predictors}
    factors = [d.tau[:, :, None] * np.linalg.cholesky(d.corr) for d in parameters.covariances]

    width = max(max(W.shape) for W in matrices.values())
    budget = min(_BATCH_FLOATS, width * (n // _LEAST_BATCHES))
    for part in check.chunks(n, width, budget):
        m = part.stop - part.start
        effects: list[Array] = [
            rng.standard_normal((m, len(term.labels), len(term.names))) @ factor[part].mT
            for term, factor in zip(model.terms, factors, strict=True)
        ]
        flattened = [b.reshape(m, -1) for b in effects]
        linear = {}
        for name, W in matrices.items():
            coefficients = np.hstack([parameters.beta[name][part], *flattened, np.ones((m, 1))])
            linear[name] = np.ascontiguousarray((W @ coefficients.T).T)
        constants = {name: one[..., part, None] for name, one in parameters.constants.items()}
        yield Batch(part, effects, given_by(design, linear, constants))


def median_coefficients(model: Specification, parameter: str) -> Array:
    """Give the exact prior medians of one formula's coefficients; NaN for a flat prior."""
    priors = [one.prior for one in model.of_kind("b") if one.parameter == parameter]
    known: list[Any] = [np.nan if isinstance(prior, Flat) else prior for prior in priors]
    return np.array([prior.median() if is_frozen(prior) else prior for prior in known])


def given_by(design: ModelDesign, linear: Mapping[str, Any], constants: Mapping[str, Any]) -> Given:
    """Put each parameter on the scale that the family expects: all but mu leave their links."""
    values = {
        name: np.clip(design.link_of(name).inverse(one), 1 / HUGE, HUGE)
        for name, one in linear.items()
        if name != "mu"
    }
    return Given(link=design.link, trials=design.trials, mu=linear["mu"], **values, **constants)


def draw_values(prior: Any, n: int, rng: np.random.Generator) -> Array:
    """Draw one unknown that is a single number."""
    if is_frozen(prior):
        return draw(prior, n, rng)
    return np.full(n, np.nan if isinstance(prior, Flat) else prior)


def increasing(priors: Sequence[Any], n: int, rng: np.random.Generator) -> Array:
    """Draw from the product of the priors, given that the values increase. Shape (K, n)."""

    def independent() -> Array:
        return np.array([draw_values(prior, n, rng) for prior in priors])

    if not all(map(is_frozen, priors)):
        return independent()
    if len({describe(prior, 15) for prior in priors}) == 1:
        return np.sort(independent(), axis=0)
    kept = np.empty((len(priors), 0))
    for _ in range(_MOST_TRIES):
        values = independent()
        kept = np.hstack([kept, values[:, (np.diff(values, axis=0) > 0).all(axis=0)]])
        if kept.shape[1] >= n:
            return kept[:, :n]
    raise ValueError(
        f"Under 1 in {_MOST_TRIES:,} draws from the thresholds' priors is in increasing order. "
        "Give all thresholds one prior, or priors that overlap less."
    )


def _whole_matrix(design: ModelDesign, terms: Sequence[Term], parameter: str) -> Any:
    predictor = design.predictors[parameter]
    blocks = [
        sparse.csr_array(predictor.centred_X),
        *(_spread_out(term, term.places(parameter)) for term in terms),
        sparse.csr_array(predictor.offset.values[:, None]),
    ]
    return sparse.hstack(blocks, format="csr")


def _spread_out(term: Term, places: list[int]) -> Any:
    """Z with q columns for each group. A row is zero outside those of its own group."""
    N, q = term.Z.shape
    columns = q * term.index[:, None] + np.array(places, dtype=np.intp)
    layout = term.Z[:, places].ravel(), columns.ravel(), len(places) * np.arange(N + 1)
    return sparse.csr_array(layout, shape=(N, q * len(term.labels)))
