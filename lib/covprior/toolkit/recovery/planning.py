"""`recovery`: what studies of one design would find for a correlation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...matrices.covariance import covariance
from ...priors import pair_grid as grid
from ...support import arguments as check
from ...support.arguments import Array, Seed
from ...support.distributions import describe, is_frozen
from ...support.labels import entry_names
from ..reading.model import Model
from .design import Pair, find_pair
from .report import Recoveries, Recovery

MOST_STUDIES = 100_000
_AT_ONCE = 500
_MOST_LOG_SD = 5  # On a log scale, one such SD would multiply the outcome by 148.


def recovery(
    model: Model | Mapping[str, Model],
    *,
    group: str,
    effects: Sequence[str],
    tau: Sequence[float] | Mapping[str, float],
    rho: float,
    sigma: ArrayLike,
    n: int = 1000,
    rng: Seed = 0,
) -> Any:
    r"""Suppose a truth, and see what studies of this design would find for one correlation.

    Each simulated study is analysed under the model's own priors. A group's least-squares
    estimates of the two effects are normal, with covariance

    .. math:: \begin{pmatrix} \tau_0^2 & \rho\tau_0\tau_1 \\ \rho\tau_0\tau_1 & \tau_1^2
        \end{pmatrix} + \left[(Z_j^\mathsf{T} W_j Z_j)^{-1}\right]_\text{pair},

    where :math:`W_j` is diagonal, with each row's :math:`1/\sigma^2`. So a grid over
    :math:`\tau_0`, :math:`\tau_1` and :math:`\rho` gives the posterior. Under LKJ(:math:`\eta`) on
    q effects, the pair has the prior LKJ(:math:`\eta + (q - 2)/2`). Their means get a flat prior.
    The grid learns nothing from the term's other effects, and takes sigma and other terms as
    known. docs/performance.md measures the cost against full fits.

    Parameters
    ----------
    model : Model, or a mapping from labels to Models
        Gaussian or lognormal. Its outcomes, if it has any, are not used. The models of a
        mapping may differ in priors or in design.
    group : str
        The grouping factor, such as ``"subject"``.
    effects : (str, str)
        Two effects of one of its terms, named as in ``model.terms``.
    tau : (float, float), or a mapping from those names
        Their supposed true SDs. In a lognormal model these and sigma are on the log scale.
    rho : float
        Their supposed true correlation.
    sigma : float, or array_like with one number for each row
        The supposed SD of the noise in one row. A Series is matched with the data by its index.
    n : int
        The number of studies, from 20 to 100,000.
    rng : int, Generator or None
        Seeded by default, so that a report can be repeated. Models with the same rows are
        given the same studies.

    Returns
    -------
    Recovery, or for a mapping Recoveries

    Raises
    ------
    ValueError
        If the design or the prior is one for which the grid would stray from a full fit, or
        if the values seem to be in the wrong units.

    Notes
    -----
    A design is refused if:

    - fewer than 10 groups, or than half of them, have the rows to estimate both effects;
    - the average group has fewer than 1.5 rows beyond its number of effects;
    - other effects make the noise variance of one of the two over 2.5 times as large;
    - the groups' own estimates of the two would correlate beyond ±0.98; or
    - other terms and fixed effects could absorb over 15% of those estimates, beyond their mean.

    Values are in the wrong units if one is over 5 on a log scale; if one is over ten times its
    prior's 99.9% quantile; or if both SDs are under 0.01, or over 300, times the standard error
    of a group's own estimate.

    Examples
    --------
    >>> from covprior import sleepstudy
    >>> model = Model.from_brms("reaction ~ days + (days | subject)", sleepstudy()._asdict())
    >>> found = recovery(model, group="subject", effects=("Intercept", "days"),
    ...                  tau=(25, 6), rho=0.5, sigma=25)
    >>> found.median.shape, round(found.reliability["days"], 2)
    ((1000,), 0.83)
    """
    names = _two_names(effects)
    scales = _two_scales(tau, names)
    rho = check.number(rho, "rho")
    if not -1 < rho < 1:
        raise ValueError(f"rho must lie between -1 and 1, but it is {rho:g}.")
    if check.whole(n, "n", least=20) > MOST_STUDIES:
        raise ValueError(f"n must be at most {MOST_STUDIES:,}, but it is {n:,}.")
    seed = int(np.random.default_rng(rng).integers(2**63))

    def of(one: Model) -> Recovery:
        if not isinstance(one, Model):
            raise TypeError(
                "recovery needs a Model, which has a design as well as priors, or a mapping "
                f"from labels to Models. This is a {type(one).__name__}."
            )
        return _recover(one, group, names, scales, rho, sigma, n, np.random.default_rng(seed))

    if not isinstance(model, Mapping):
        return of(model)
    if not model:
        raise ValueError("The mapping is empty: give it at least one label and its Model.")
    found = {}
    for label, one in model.items():
        try:
            found[label] = of(one)
        except ValueError as error:
            raise ValueError(f"{label}: {error}") from None
    layouts = {
        term.index.tobytes() for one in model.values() for term in one.terms if term.group == group
    }
    if np.ndim(sigma) and len(layouts) > 1:
        raise ValueError(
            "These models have different rows, so one list of sigmas cannot belong to them all. "
            "Call recovery once for each design."
        )
    return Recoveries(found)


def _two_names(effects: Any) -> tuple[str, str]:
    names = [] if isinstance(effects, str | Set) or not np.iterable(effects) else list(effects)
    if len(names) != 2 or names[0] == names[1]:
        raise ValueError(
            f'effects must be two different names, such as ("Intercept", "days"), not {effects!r}.'
        )
    return str(names[0]), str(names[1])


def _two_scales(tau: Any, names: tuple[str, str]) -> tuple[float, float]:
    labels = tuple(tau) if isinstance(tau, Mapping) else entry_names(tau)
    if labels is not None:
        if sorted(labels) != sorted(names):
            raise ValueError(f"tau is for {labels}, but the effects are {names}.")
        tau = [tau[name] for name in names]
    if np.shape(tau) != (2,):
        raise ValueError(f"tau must be two SDs, for {names[0]} and {names[1]}, not {tau!r}.")
    first, second = (check.positive(one, "Each SD in tau") for one in tau)
    return first, second


def _recover(
    model: Model,
    group: str,
    effects: tuple[str, str],
    tau: tuple[float, float],
    rho: float,
    sigma: ArrayLike,
    n: int,
    rng: np.random.Generator,
) -> Recovery:
    pair = find_pair(model, group, effects, sigma)
    priors = grid.pair_prior(pair.term.prior, pair.places)
    flat = [lambda edges: np.log(np.diff(edges))] * 3
    A, own, Sigma = pair.A, pair.complete, covariance(tau, [[1, rho], [rho, 1]])
    noise = np.diag(np.linalg.inv(A[own].mT @ A[own]).mean(axis=0))
    _require_same_units(model, pair, tau, np.sqrt(noise))
    reliability = np.diag(Sigma) / (np.diag(Sigma) + noise)

    cells = grid.cells_for(A, Sigma)
    parts: list[tuple[Array, ...]] = []
    for start in range(0, n, _AT_ONCE):
        y = grid.simulate(A, Sigma, min(_AT_ONCE, n - start), rng)
        studies, plain = grid.summarise(y, A), grid.plain_correlations(y[own], A[own])
        _, under_flat, _ = grid.intervals(studies, flat, cells)
        parts.append((*grid.intervals(studies, priors, cells), under_flat, plain))
    lower, median, upper, flat_median, plain = map(check.read_only, np.concatenate(parts, axis=1))
    return Recovery(
        group=group,
        groups=len(A),
        incomplete=int(np.sum(~own)),
        rho=rho,
        reliability=dict(zip(effects, reliability.tolist(), strict=True)),
        median=median,
        lower=lower,
        upper=upper,
        flat_median=flat_median,
        plain=plain,
        needs_formula=bool(np.ptp(pair.sigma)) and "sigma" not in model.whole.predictors,
    )


def _require_same_units(model: Model, pair: Pair, tau: tuple[float, float], errors: Array) -> None:
    """Hold the supposed values against the link, against their priors, and against each other."""
    priors = {one.name: one.prior for one in model.unknowns if is_frozen(one.prior)}
    supposed = {"sigma": (pair.sigma.max(), 1.0)}
    for k, value in zip(pair.places, tau, strict=True):
        supposed[pair.term.scale_name(k)] = value, pair.term.effects[k].column.span or 1
    for name, (value, span) in supposed.items():
        if model.whole.family.log_scale and value * span > _MOST_LOG_SD:
            raise ValueError(
                f"You suppose that {name} is {value:g}, which looks like the outcome's own units. "
                "In a lognormal model tau and sigma are on the log scale. Divide them by a typical "
                "outcome: 25 ms around 500 ms is about 0.05."
            )
        if (prior := priors.get(name)) and value > 10 * prior.ppf(0.999):
            raise ValueError(
                f"You suppose that {name} is {value:g}, but its prior, {describe(prior)}, all but "
                "rules out a tenth of that. Are tau, sigma and the priors in the same units?"
            )
    ratios = tau / errors
    both_extreme = ratios.max() < 0.01 or ratios.min() > 300
    if both_extreme or ratios.min() < 1e-3 or ratios.max() > 1e4:  # The grid needs the last two.
        raise ValueError(
            f"tau = {tau} and sigma = {pair.sigma.max():g} make an effect all noise, or free of "
            "noise. Are they in the same units?"
        )
