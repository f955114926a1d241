"""`sensitivity`, and its report for the array calls: one table and one figure."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from numpy.typing import ArrayLike

from ...priors.draws import Prior, quantiles
from ...support.arguments import Distribution, Seed
from ...support.labels import listed
from ...support.table import Table
from ..gaussian.posterior import Posterior
from ..gaussian.sensitivity import about, posteriors
from ..reading.model import Model
from .posterior import fitted, require_one_way
from .reweighted import ModelSensitivity
from .variations import require_same_model, usual_variations

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ALT = "Each parameter's posterior median and 95% interval, under each prior."


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity:
    """The result of `sensitivity` for arrays. Print it, or let a notebook display it.

    Attributes
    ----------
    posteriors : mapping
        The `Posterior` under each prior's label.
    """

    posteriors: Mapping[str, Posterior]

    @cached_property
    def _intervals(self) -> dict[str, dict[str, list[float]]]:
        """For each parameter and then each prior: the 2.5%, 50% and 97.5% quantiles."""
        found: dict[str, dict[str, list[float]]] = {}
        for label, fit in self.posteriors.items():
            for name, values in fit.quantities().items():
                if not name.startswith("cov["):
                    found.setdefault(name, {})[label] = quantiles(
                        values, (0.025, 0.5, 0.975)
                    ).tolist()
        return found

    @cached_property
    def table(self) -> Table:
        """One row for each parameter and prior, such as ``table["beta[days]: LKJ(1)"]``."""
        rows = {
            f"{name}: {label}": [low, median, high, (high - low) / 2]
            for name, by_prior in self._intervals.items()
            for label, (low, median, high) in by_prior.items()
        }
        return Table(["2.5%", "median", "97.5%", "half-width"], rows)

    def to_frame(self) -> Any:
        """Give the table as a pandas data frame."""
        return self.table.to_frame()

    def figure(self) -> Figure:
        """Draw one panel for each parameter, with one interval for each prior."""
        from ...plots.posteriors import under_each_prior  # Matplotlib loads only now.

        return under_each_prior(self._intervals)

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        from ...plots.images import image_tag

        return f"{image_tag(self.figure(), _ALT)}\n{self.table._repr_html_()}"


@overload
def sensitivity(
    priors: Model | Mapping[Any, Model], *, n: int = ..., rng: Seed = ..., **draws: Any
) -> ModelSensitivity: ...
@overload
def sensitivity(
    priors: Mapping[Any, Prior], *, n: int = ..., rng: Seed = ..., **arrays: Any
) -> Sensitivity: ...
def sensitivity(  # type: ignore[misc]
    priors: Model | Mapping[str, Model | Prior],
    *,
    draws: Any = None,
    refits: Mapping[str, Any] | None = None,
    y: ArrayLike | None = None,
    X: ArrayLike | None = None,
    Z: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    sigma: Distribution = None,
    n: int = 4000,
    rng: Seed = 0,
) -> ModelSensitivity | Sensitivity:
    r"""Compare the posterior under several priors. The fixed effects come first.

    For a Model, draws made under one prior stand for another when each gets the weight
    :math:`p_{new}(\theta) / p_{old}(\theta)`. Where those weights cannot be trusted, no number is
    given. With no `draws`, the model is fitted as by `posterior`, and refitted in those cases.

    With arrays, each prior gets a fit of its own. At 4,000 draws a half-width has a Monte
    Carlo error of about 2%.

    Parameters
    ----------
    priors : Model, or mapping
        One Model is tried with two other etas, and with the priors of its scales halved and
        doubled. In a mapping from labels to Models, the first is the one that was fitted, and
        the others differ from it in priors alone. With arrays, it is a mapping from labels to
        priors on the same effects.
    draws, y, X, Z, groups, sigma, n
        As for `posterior`.
    refits : mapping, optional
        From the labels of priors that you have refitted to those fits' draws.
    rng : int, Generator or None
        Seeded by default, so that a report can be repeated.

    Returns
    -------
    ModelSensitivity or Sensitivity
        For Models, and for arrays.

    References
    ----------
    Vehtari, Simpson, Gelman, Yao and Gabry (2024), Journal of Machine Learning Research 25.

    Examples
    --------
    >>> import numpy as np
    >>> from covprior import half_normal, sleepstudy
    >>> subject, _, reaction = sleepstudy()
    >>> ones = np.ones((180, 1))
    >>> priors = {f"s = {s}": half_normal(s) for s in (5, 50)}
    >>> report = sensitivity(priors, y=reaction, X=ones, Z=ones, groups=subject,
    ...                      sigma=half_normal(50))
    >>> list(report.table)[:2]
    ['beta[b0]: s = 5', 'beta[b0]: s = 50']
    """
    first = next(iter(priors.values()), None) if isinstance(priors, Mapping) else priors
    arrays: dict[str, Any] = {"y": y, "X": X, "Z": Z, "groups": groups, "sigma": sigma}
    require_one_way(isinstance(first, Model), refits if draws is None else draws, **arrays)
    if not isinstance(first, Model):
        return Sensitivity(posteriors(priors, **arrays, n=n, rng=rng))

    given = priors if isinstance(priors, Mapping) else usual_variations(first)
    models: dict[str, Any] = {str(label): model for label, model in given.items()}
    if len(models) < 2:
        raise ValueError("Give two or more models with different labels, or one model by itself.")
    for label, model in models.items():
        with about(label):
            require_same_model(first, model)
    refits, others = refits or {}, list(models)[1:]
    if strangers := [label for label in refits if label not in others]:
        raise ValueError(f"refits has {listed(strangers)}; the other priors are {listed(others)}.")

    fit = fitted(first, draws, n, rng)
    answers, refitted = {label: fit.under(model) for label, model in models.items()}, []
    for label in others:
        if label in refits or (draws is None and not answers[label].complete):
            with about(label):
                answers[label] = fitted(models[label], refits.get(label), n, rng, label).answer
            refitted.append(label)
    return ModelSensitivity(fit, models, answers, tuple(refitted), usual=priors is first)
