"""The numbers behind an audit: what a prior says about the things that matter."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from ..matrices.validity import check_correlation
from ..models.simulation import Predictive, prior_predictive
from ..priors.draws import Draws, Prior, draw_from, quantiles
from ..support import arguments as check
from ..support import design
from ..support.arguments import Array, Seed
from ..support.table import short

LARGE_RHO = 0.8
SMALL_DETERMINANT = 0.1
SMALL_EIGENVALUE = 0.05


class Share(NamedTuple):
    """A simulated probability and its Monte Carlo standard error."""

    value: float
    error: float

    def __str__(self) -> str:
        digits = 1 if self.error >= 0.001 else 2 if self.error >= 0.0001 else 3
        return f"{self.value:.{digits}%} ± {self.error:.{digits}%}" if self.value else "no draws"


@dataclass(frozen=True, eq=False)
class Evidence:
    """What one prior implies. Each check is a mapping from a label to a finding."""

    draws: Draws
    Z: Array | None
    simulated: Predictive | None
    plausible: tuple[float, float] | None
    defaults: str = ""

    @property
    def outcomes(self) -> Array | None:
        """The simulated outcomes; for a Bernoulli model, the success probabilities."""
        if self.simulated is None:
            return None
        return self.simulated.mean if self.simulated.family == "bernoulli" else self.simulated.y

    @property
    def outside(self) -> Share | None:
        """The prior mass of outcomes outside the plausible range, if one was given."""
        if self.outcomes is None or self.plausible is None:
            return None
        low, high = self.plausible
        return _share((self.outcomes < low) | (self.outcomes > high))

    def named(self, names: tuple[str, ...]) -> "Evidence":
        """Return the same evidence under the names of another prior's effects."""
        own = self.draws.names
        if own != names and set(own) == set(names):
            raise ValueError(f"The priors order their effects differently: {names} and {own}.")
        return replace(self, draws=replace(self.draws, names=names))

    def scales(self) -> dict[str, str]:
        """Each scale, and what it amounts to over the range of its predictor."""
        found = {}
        for k, name in enumerate(self.draws.names):
            found[f"tau[{name}]"] = _interval(self.draws.tau[:, k])
            if self.Z is not None and (span := float(np.ptp(self.Z[:, k]))) > 0:
                label = f"tau[{name}] × its predictor's range ({short(span)})"
                found[label] = _interval(self.draws.tau[:, k] * span)
        return found

    def correlations(self) -> dict[str, str]:
        """Each correlation, and how often it is small or large."""
        found = {}
        for label, (i, j) in self.draws.pairs.items():
            rho = self.draws.corr[:, i, j]
            found[f"rho[{label}]"] = _interval(rho)
            found[f"P(|rho[{label}]| < 0.2)"] = str(_share(abs(rho) < 0.2))
            found[f"P(|rho[{label}]| > {LARGE_RHO})"] = str(_share(abs(rho) > LARGE_RHO))
        if len(self.draws.names) > 2:
            largest = np.abs(np.triu(self.draws.corr, 1)).max(axis=(1, 2))
            found[f"P(any |rho| > {LARGE_RHO})"] = str(_share(largest > LARGE_RHO))
        return found

    def dependence(self) -> dict[str, str]:
        """The covariances, and rank correlations among their three factors."""
        found, tau, names = {}, self.draws.tau, self.draws.names
        for label, (i, j) in self.draws.pairs.items():
            rho = self.draws.corr[:, i, j]
            found[f"cov[{label}]"] = _interval(self.draws.cov[:, i, j])
            found[f"tau[{names[i]}] with tau[{names[j]}]"] = _rank_corr(tau[:, i], tau[:, j])
            product = np.log(tau[:, i]) + np.log(tau[:, j])
            found[f"their product with rho[{label}]"] = _rank_corr(product, rho)
            found[f"their product with |rho[{label}]|"] = _rank_corr(product, abs(rho))
        return found

    def support(self) -> dict[str, str]:
        """Whether the draws are valid, and how near to singular they come."""
        report = check_correlation(self.draws.corr)
        return {
            "valid correlation matrices": f"{report.valid.sum():,} of {len(self.draws):,}",
            "det R": _interval(report.determinant),
            f"P(det R < {SMALL_DETERMINANT})": str(_share(report.determinant < SMALL_DETERMINANT)),
            f"P(smallest eigenvalue < {SMALL_EIGENVALUE})": str(
                _share(report.min_eigenvalue < SMALL_EIGENVALUE)
            ),
        }

    def predictions(self) -> dict[str, str]:
        """The simulated outcomes, against the plausible range."""
        if self.simulated is None or (y := self.outcomes) is None:
            return {}
        what = "success probability" if self.simulated.family == "bernoulli" else "outcome"
        found = {"not given, so assumed": self.defaults} if self.defaults else {}
        found |= {what: _interval(y), "largest in one data set": _interval(y.max(axis=1))}
        if self.plausible:
            low, high = self.plausible
            found[f"P(below {low:g})"] = str(_share(y < low))
            found[f"P(above {high:g})"] = str(_share(y > high))
            found["P(outside the plausible range)"] = str(self.outside)
            strays = (y < low) | (y > high)
            found["the same, in the worst row"] = str(
                _share(strays[:, strays.sum(axis=0).argmax()])
            )
        return found


def gather(
    prior: Prior,
    Z: ArrayLike | None,
    groups: ArrayLike | None,
    plausible: tuple[float, float] | None,
    n: int,
    rng: Seed,
    model: dict[str, Any],
) -> Evidence:
    """Simulate from one prior; see `audit` for the arguments."""
    n = check.whole(n, "n", least=100)
    if Z is None:
        if groups is not None or plausible is not None or model:
            raise ValueError("Outcomes need a design: pass Z, the random effects' predictors.")
        return Evidence(draw_from(prior, n, rng), None, None, None)
    Z = design.matrix(Z, "Z")
    if plausible is not None:
        ends = check.floats(plausible, "plausible")
        if ends.shape != (2,) or not ends[0] < ends[1]:
            raise ValueError(f"plausible must be (low, high), but it is {plausible!r}.")
        plausible = float(ends[0]), float(ends[1])
    groups = np.zeros(len(Z)) if groups is None else groups
    simulated = prior_predictive(prior, Z, groups, n=n, rng=rng, **model)
    assumed = {
        "gaussian": "family" not in model,
        "fixed part 0": not {"fixed", "beta"} & model.keys(),
        "sigma 1": simulated.family == "gaussian" and model.get("sigma") is None,
    }
    defaults = ", ".join(text for text, applies in assumed.items() if applies)
    return Evidence(simulated.draws, Z, simulated, plausible, defaults)


def _interval(values: Array) -> str:
    ends = quantiles(values)
    if ends[0] < 0 < ends[2] < np.inf:  # A median near 0 has no digits beyond those of the ends.
        ends[1] = round(ends[1], 1 - int(np.floor(np.log10(min(-ends[0], ends[2])))))
    low, median, high = map(short, ends)
    return f"{median} ({low} to {high})"


def _share(hits: Any) -> Share:
    """Rows of one data set are dependent, so the error comes from whole data sets."""
    per_draw = hits.reshape(len(hits), -1).mean(axis=1)
    return Share(float(per_draw.mean()), float(stats.sem(per_draw)))


def _rank_corr(x: Array, y: Array) -> str:
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return "constant"
    return f"{round(stats.spearmanr(x, y).statistic, 2) + 0.0:+.2f}"
