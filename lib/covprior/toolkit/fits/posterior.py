"""`posterior`, and its report on a whole model: each prior beside what the data made of it."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from ...priors.draws import Prior
from ...support.arguments import Distribution, Seed
from ...support.report import Drawing, Heading, Part, Report
from ...support.table import Table, short
from ..gaussian.posterior import Posterior, sample_posterior
from ..models.wording import is_moved, joined
from ..reading.model import Model
from .densities import marginals
from .draws import read_draws
from .nuts import nuts_draws
from .variations import FITTED
from .weights import Fit, Resampled, Summary

if TYPE_CHECKING:
    from ...plots.style import Picture

MOSTLY_PRIOR = 0.7  # The width of a posterior's interval, over that of its prior's.
FAR_OUT = 0.01
MOST_OWN_ERROR = 0.2  # Of an end of the fit's own interval, in posterior SDs.


class ModelPosterior(Fit, Report):
    """The result of `posterior` for a `Model`. Print it, or let a notebook display it.

    Attributes
    ----------
    model : Model
    answer : Answer
        Its `summaries` hold each parameter's mean, SD, median and 95% interval.
    """

    @cached_property
    def _priors(self) -> dict[str, Distribution]:
        return marginals(self.model)

    @cached_property
    def _moved(self) -> dict[str, str]:
        return {x.name: x.sampled_name for x in self.model.unknowns if is_moved(x, self.model)}

    @cached_property
    def _rows(self) -> dict[str, Resampled]:
        """A centred intercept has a second row, for the number that its prior is on."""
        rows = {}
        for name, found in self._resampled.items():
            rows[name] = found
            if (moved := self._moved.get(name)) and np.ptp(self._values[moved]) > 0:
                rows[moved] = Resampled(self._values[moved])
        return rows

    @cached_property
    def _before(self) -> dict[str, list[float]]:
        """The median and the 95% interval of each proper prior."""
        priors = self._priors.items()
        return {k: p.ppf([0.5, 0.025, 0.975]).tolist() for k, p in priors if k in self._rows}

    def _width(self, name: str) -> float:
        _, low, high = self._before[name]
        return (self._rows[name].summary.upper - self._rows[name].summary.lower) / (high - low)

    @property
    def table(self) -> Table:
        """One row of text for each parameter. `to_frame` has the numbers."""
        rows = {}
        for name, found in self._rows.items():
            before, width = "flat" if self.model.design else "not read", ""
            if name in self._before:
                before = "{} ({} to {})".format(*(short(round(x, 12)) for x in self._before[name]))
                width = f"{self._width(name):.0%}" if self._width(name) > 0.01 else "under 1%"
            elif name in self._moved:
                before = f"on {self._moved[name]}"
            label = f"{name}, at the predictors' means" if name in self._moved.values() else name
            after = with_interval(found.summary, found.error, found.summary.sd)
            rows[label] = [before, after, width]
        return Table(["prior", "posterior", "width left"], rows)

    def to_frame(self) -> Any:
        """Give a data frame like that of `sensitivity`, with each prior's interval added."""
        import pandas as pd

        rows = [
            (FITTED, name, *found.summary, *self._before.get(name, [np.nan] * 3))
            for name, found in self._rows.items()
        ]
        added = [f"prior_{field}" for field in Summary._fields[2:]]
        return pd.DataFrame(rows, columns=["prior", "parameter", *Summary._fields, *added])

    def findings(self) -> list[str]:
        """Say which posteriors are mostly their priors, and which lie far out in them."""
        lines = []
        if same := [name for name in self._before if self._width(name) > MOSTLY_PRIOR]:
            shares = joined([f"{name} ({self._width(name):.0%})" for name in same])
            lines.append(
                f"The posterior interval has most of the prior's width for {shares}. Either the "
                "data say little there, or the prior is too narrow to let them."
            )
        for name in self._before:
            prior, median = self._priors[name], self._rows[name].summary.median
            below = prior.cdf(median)
            # A small scale is in the tail of a wide half-normal, but that prior favours it.
            is_favoured = prior.pdf(median) >= prior.pdf(prior.median())
            if min(below, 1 - below) < FAR_OUT and not is_favoured:
                lines.append(
                    f"The data pull against the prior of {name}: its posterior median lies "
                    f"{'above' if below > 0.5 else 'below'} {1 - FAR_OUT:.0%} of that prior."
                )
        if not lines:
            lines.append("No posterior is nearly as wide as its prior, or lies far out in it.")
        return lines + self._doubts(list(self._resampled))

    def _doubts(self, names: list[str]) -> list[str]:
        """Ask for longer chains if these parameters' ends are rough, and tell of no lprior."""
        lines, found, errors = [], self.answer.summaries, self.answer.errors
        if rough := [k for k in names if max(errors[k][3:]) > MOST_OWN_ERROR * found[k].sd]:
            lines.append(f"Run longer chains: even the fit's interval is rough for {few(rough)}.")
        if not self.prior_checked:
            lines.append("These draws have no column lprior, so nothing confirms their priors.")
        return lines

    def _parts(self) -> list[Part]:
        caption = "Medians and 95% intervals. The last column divides one width by the other."
        return [self.findings(), Drawing(self.figure), Heading(caption), self.table]

    def figure(self) -> Picture:
        """Draw each posterior with its prior, over a range of up to three times its own."""
        from ...plots.panels import bin_heights
        from ...plots.reports import Curves, beside_priors

        curves = {}
        for name in self._rows:
            draws, prior = self._values[name], self._priors.get(name)
            low, high = np.quantile(draws, [0.001, 0.995])
            first, last = (low, high) if prior is None else prior.ppf([0.001, 0.999])
            reach = high - low
            edges = np.linspace(
                np.clip(first, low - reach, low), np.clip(last, high, high + reach), 61
            )
            before = None if prior is None else np.diff(prior.cdf(edges)) / np.diff(edges)
            curves[name] = Curves(edges, bin_heights(draws, edges), before)
        return beside_priors(curves)


def with_interval(found: Summary, errors: Summary, sd: float) -> str:
    """Write a median and its interval, with ? for a number that is missing.

    The last digit is worth between a tenth and a hundredth of the posterior SD. A number whose
    Monte Carlo error is larger stops at the first digit of that error.
    """
    texts = []
    for value, error in zip(found[2:], errors[2:], strict=True):
        digits = -math.floor(math.log10(np.fmax(sd / 10, error)))
        texts.append("?" if math.isnan(value) else f"{round(value, digits):z,.{max(digits, 0)}f}")
    return "?" if texts == ["?"] * 3 else "{} ({} to {})".format(*texts)


def few(names: list[str]) -> str:
    """List some parameters, or count them if they are many."""
    return joined(names) if len(names) <= 3 else f"{len(names)} parameters"


def fitted(model: Model, draws: Any, n: int, rng: Seed, label: str = "") -> ModelPosterior:
    """Read the user's draws, or else make some."""
    if draws is not None:
        return ModelPosterior(model, read_draws(model, draws))
    fit = ModelPosterior(model, nuts_draws(model, n, rng, label))
    fit.prior_checked = True
    return fit


def require_one_way(is_model: bool, draws: Any, **arrays: Any) -> None:
    """Refuse a call that mixes the arguments for a Model with those for arrays."""
    if is_model and (given := [name for name, value in arrays.items() if value is not None]):
        raise TypeError(f"A Model has its data and its priors already: leave out {joined(given)}.")
    if not is_model and draws is not None:
        raise TypeError("draws= goes with a Model, such as cp.Model.from_brms(formula, data, ...).")
    if not is_model and (missing := [name for name, value in arrays.items() if value is None]):
        raise TypeError(f"Give a Model, or else {joined(missing)} as well.")


@overload
def posterior(
    prior: Model, *, draws: Any = None, n: int = ..., rng: Seed = None
) -> ModelPosterior: ...
@overload
def posterior(prior: Prior, *, n: int = ..., rng: Seed = None, **arrays: Any) -> Posterior: ...
def posterior(  # type: ignore[misc]
    prior: Model | Prior,
    *,
    draws: Any = None,
    y: ArrayLike | None = None,
    X: ArrayLike | None = None,
    Z: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    sigma: Distribution = None,
    n: int = 4000,
    rng: Seed = None,
) -> ModelPosterior | Posterior:
    r"""Give :math:`p(\theta \mid y) \propto p(\theta)\,p(y \mid \theta)`, beside the prior.

    ``posterior(model, draws=...)`` reads your own fit. ``posterior(model)`` fits the model, by
    running the program of ``export(model, "numpyro")``; that needs the extra ``fit``.

    ``posterior(prior, y=, X=, Z=, groups=, sigma=)`` samples a Gaussian model with one
    grouping factor and a flat prior on the fixed effects, and needs nothing more.

    Parameters
    ----------
    prior : Model; or JointPrior, InverseWishart or one scale prior
        With arrays, it is on one to three effects. A JointPrior then needs continuous parts,
        any eta at least 0.3, and dependence options below 1 in magnitude.
    draws : path, data frame, ArviZ object or mapping, optional
        From brms, as ``write.csv(as_draws_df(fit), "draws.csv")`` saves them, or from the
        model's exported Stan, PyMC or NumPyro program.
    y, X, Z, groups : array_like, optional
        As for `MixedModel`: one grouping factor, at most 1,000 groups and 20 fixed effects.
        The columns of a data frame Z are matched with the prior's names.
    sigma : frozen SciPy distribution, optional
        With arrays, a continuous prior for the residual standard deviation.
    n : int
        The number of draws to make: at least 1,000 for a Model, at most 100,000 for arrays.
    rng : int, Generator or None

    Returns
    -------
    ModelPosterior or Posterior
        For a Model, and for arrays.

    Raises
    ------
    ValueError
        If the draws are of another model, another prior or other data; if they are weighted,
        variational, or fewer than 100; if a warm-up shows in them; if over 0.5% of the steps
        diverged; or if a split R-hat is above 1.05.
    SamplingError
        If the draws that it makes itself cannot be trusted. For a Model they need every R-hat at
        most 1.01 and every effective sample size at least 400, in a second, longer run at most.

    Examples
    --------
    >>> from covprior import LKJ, JointPrior, half_t, sleepstudy
    >>> subject, days, reaction = sleepstudy()
    >>> Z, wide = np.column_stack([np.ones(180), days]), half_t(3, 59.3)
    >>> prior = JointPrior([wide, wide], LKJ(dim=2, eta=1))
    >>> fit = posterior(prior, y=reaction, X=Z, Z=Z, groups=subject, sigma=wide, rng=0)
    >>> round(fit.sigma.mean())
    26
    """
    arrays: dict[str, Any] = {"y": y, "X": X, "Z": Z, "groups": groups, "sigma": sigma}
    require_one_way(isinstance(prior, Model), draws, **arrays)
    if isinstance(prior, Model):
        return fitted(prior, draws, n, rng)
    return sample_posterior(prior, **arrays, n=n, rng=rng)  # type: ignore[arg-type]
