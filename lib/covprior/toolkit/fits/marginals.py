"""The prior of each single number that a fit reports, under brms's name for it."""

import math

import numpy as np
from scipy import stats

from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.arguments import Array, Distribution
from ...support.distributions import is_frozen, known_value
from ..models.simulation import increasing
from ..models.specification import Specification

Values = dict[str, Array]
_DRAWS = 20_000


def supports(model: Specification) -> dict[str, tuple[float, float]]:
    """Return the least and the greatest value that each number's prior allows."""
    priors = {one.sampled_name: one.prior for one in model.of_kind("b", "threshold", "parameter")}
    found = {name: _ends(prior, -math.inf, math.inf) for name, prior in priors.items()}
    for term in model.terms:
        joint = term.prior if isinstance(term.prior, JointPrior) else None
        for k, name in enumerate(term.names):
            if name not in term.unscaled:
                found[term.scale_name(k)] = _ends(joint and joint.scales[k], 0, math.inf)
        beliefs = getattr(joint and joint.corr, "pairs", {})
        for name, pair in term.correlation_names().items():
            found[name] = _ends(beliefs.get(pair), -1, 1)
    return found


def marginals(model: Specification) -> dict[str, Distribution]:
    """Return each proper prior. One that has no formula is a fine histogram of seeded draws."""
    found = {one.sampled_name: one.prior for one in model.of_kind("b", "parameter")}
    if thresholds := [one for one in model.of_kind("threshold") if is_frozen(one.prior)]:
        draws = increasing([one.prior for one in thresholds], _DRAWS, np.random.default_rng(0))
        found |= {one.sampled_name: _law(draws[one.place]) for one in thresholds}
    for term in model.terms:
        prior, pairs = term.prior, term.correlation_names()
        corr = prior.corr if isinstance(prior, JointPrior) else None
        if corr is None or isinstance(corr, PairwisePrior):
            sample = prior.sample(_DRAWS, 0)
            found |= {term.scale_name(k): _law(tau) for k, tau in enumerate(sample.tau.T)}
            found |= {name: _law(sample.corr[:, i, j]) for name, (i, j) in pairs.items()}
        if isinstance(prior, JointPrior):
            found |= {term.scale_name(k): scale for k, scale in enumerate(prior.scales)}
        if isinstance(corr, LKJ) and pairs:
            found |= dict.fromkeys(pairs, corr.marginal())
    return {name: prior for name, prior in found.items() if is_frozen(prior)}


def _ends(prior: object, low: float, high: float) -> tuple[float, float]:
    if (value := known_value(prior)) is not None:
        return value, value
    first, last = prior.support() if is_frozen(prior) else (low, high)  # type: ignore[attr-defined]
    return max(float(first), low), min(float(last), high)


def _law(draws: Array) -> Distribution:
    edges = np.quantile(draws, np.linspace(0, 1, 81))
    return stats.rv_histogram((np.ones(80), edges), density=False)()
