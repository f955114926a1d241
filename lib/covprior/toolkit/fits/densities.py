"""A model's priors as draws meet them: what each allows, each by itself, and all together."""

import math

import numpy as np
from scipy import stats

from ...priors.joint import JointPrior
from ...priors.lkj import LKJ
from ...priors.pairwise import PairwisePrior
from ...support.arguments import Array, Distribution
from ...support.distributions import is_frozen, known_value
from ..gaussian.sampler import has_density, log_prior
from ..models.simulation import increasing
from ..models.specification import Flat, Specification, Unknown
from ..models.terms import Term

Values = dict[str, Array]
RECORDS = ("lprior", "lp__", ".chain", "divergent__")  # What a sampler saves beside the draws.
_DRAWS = 20_000
TOLERANCE = 0.02  # Priors whose log densities differ by less give the same posterior.
_ADVICE = (
    "Give the model the priors that were fitted; prior_summary(fit) lists them. In a mapping, "
    "the model that was fitted comes first."
)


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


def at_means(model: Specification, one: Unknown, values: Values) -> Array:
    """Move an intercept or a threshold to where the fixed predictors are at their means."""
    X = model.whole.predictors[one.parameter].X
    slopes = [b for b in model.of_kind("b") if b.parameter == one.parameter and b.name != one.name]
    shift = sum(X[:, b.place].mean() * values[b.name] for b in slopes)
    return values[one.name] + (-shift if one.kind == "threshold" else shift)


class Density:
    """The log density of all of a model's priors at each draw, which brms saves as `lprior`."""

    def __init__(self, model: Specification, values: Values) -> None:
        self.values = values
        self.factors = {
            t: _factor(term, values) for t, term in enumerate(model.terms) if len(term.names) > 1
        }
        # Most unknowns keep their prior from one model to the next.
        self.fitted = {
            (one.sampled_name, id(one.prior)): self._of(model, one) for one in _free(model)
        }

    def __call__(self, model: Specification) -> Array:
        """Sum over the unknowns. As in Stan, a correlation matrix counts by its Cholesky factor."""
        total = np.zeros(len(next(iter(self.values.values()))))
        for one in _free(model):
            known = self.fitted.get((one.sampled_name, id(one.prior)))
            total += self._of(model, one) if known is None else known
        return total

    def _of(self, model: Specification, one: Unknown) -> Array:
        if not has_density(one.prior):
            raise ValueError(f"The prior of {one.name} has no density, so draws cannot be read.")
        if one.kind not in ("cor", "cov"):
            saved = self.values.get(one.sampled_name)
            return one.prior.logpdf(at_means(model, one, self.values) if saved is None else saved)
        assert one.term is not None
        term = model.terms[one.term]
        q, L = len(term.names), self.factors.get(one.term, np.ones((1, 1, 1)))
        if isinstance(one.prior, LKJ):
            return one.prior.logpdf_cholesky(L)
        flat = LKJ(dim=q, eta=1).logpdf_cholesky(L) if term.correlation_names() else np.zeros(1)
        if one.kind == "cor":
            beliefs = one.prior.pairs.items()
            return flat + sum(f.logpdf(np.vecdot(L[:, i], L[:, j])) for (i, j), f in beliefs)
        tau = np.column_stack([self.values[term.scale_name(k)] for k in range(q)])
        # From the measure of `log_prior` to d(tau) dR.
        measure = (q + 1) * np.log(np.einsum("nkk->nk", L)).sum(axis=1) + np.log(tau).sum(axis=1)
        return flat + log_prior(one.prior, tau[..., None] * L) - measure


def require_same_prior(model: Specification, density: Density, rest: Values) -> None:
    """Hold brms's `lprior` against our own density. `rest` has it, and any unread parameters."""
    gap = rest["lprior"] - density(model)
    if model.design is not None:
        # A lower constant is harmless: it is a bound of ours that no draw came near, or
        # normalize = FALSE. A higher one may be a bound that the fit had, and we have not.
        level = float(np.median(gap))
        differs = level > TOLERANCE or float(np.quantile(abs(gap - level), 0.9)) > TOLERANCE
    else:
        # The gap is now the priors that we have not read, a function of their own parameters
        # alone. It must not also follow the scales or the correlations.
        unread = [x for name, x in (density.values | rest).items() if _is_unread(model, name)]
        ours = [x for name, x in density.values.items() if not _is_unread(model, name)]
        before = _unexplained(gap, _curves(unread))
        after = _unexplained(gap, [*_curves([*unread, *ours]), *density.fitted.values()])
        differs = before > TOLERANCE and after < before / 3
    if differs:
        raise ValueError(
            "These draws were made under another prior: their column lprior is not the log "
            f"density of this model's priors. {_ADVICE}"
        )


def _is_unread(model: Specification, name: str) -> bool:
    read = name.startswith(("cor_", "rescor_")) or any(name == one.name for one in model.unknowns)
    return not read and name not in RECORDS


def _curves(columns: list[Array]) -> list[Array]:
    """Enough smooth functions of each column to follow its log density under any usual prior."""
    varying = [x for x in columns if np.isfinite(x).all() and np.ptp(x) > 0]
    powers = [((x - x.mean()) / x.std()) ** k for x in varying for k in (1, 2, 3, 4)]
    return powers + [np.log(x) for x in varying if x.min() > 0]


def _unexplained(gap: Array, columns: list[Array]) -> float:
    X = np.column_stack([np.ones(len(gap)), *columns])
    left = gap - X @ np.linalg.lstsq(X, gap)[0]
    return np.sqrt(left @ left / (len(gap) - X.shape[1])) if len(gap) > 2 * X.shape[1] else np.inf


def _free(model: Specification) -> list[Unknown]:
    return [
        one
        for one in model.unknowns
        if not isinstance(one.prior, Flat) and known_value(one.prior) is None
    ]


def _factor(term: Term, values: Values) -> Array:
    """The Cholesky factor of each draw's R. Rounding in a file can leave one just singular."""
    q = len(term.names)
    R = np.tile(np.eye(q), (len(next(iter(values.values()))), 1, 1))
    for name, (i, j) in term.correlation_names().items():
        R[:, i, j] = R[:, j, i] = values[name]
    least = np.linalg.eigvalsh(R)[:, 0]
    if least.min() < -0.02:
        raise ValueError(
            f"In draw {least.argmin() + 1}, the correlations of {term.group} do not form a valid "
            "matrix. Were the columns sorted or edited one by one?"
        )
    lift = np.maximum(1e-9 - least, 0)[:, None, None] * 2
    return np.linalg.cholesky((R + lift * np.eye(q)) / (1 + lift))
