"""`recovery`: what studies of one design would find for a correlation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from ...matrices.covariance import covariance
from ...support import arguments as check
from ...support.arguments import Array, Seed
from ...support.labels import entry_names
from ..reading.model import Model
from . import grid
from .design import find_pair
from .report import Recoveries, Recovery

MOST_STUDIES = 100_000
_AT_ONCE = 500


def recovery(
    model: Model | Mapping[str, Model],
    *,
    group: str,
    effects: Sequence[str],
    tau: Sequence[float] | Mapping[str, float],
    rho: float,
    sigma: float,
    n: int = 1000,
    rng: Seed = 0,
) -> Any:
    r"""Suppose a truth, and see what studies of this design would find for one correlation.

    Each simulated study is analysed under the model's own priors. A group's least-squares
    estimates of the two effects are normal, with covariance

    .. math:: \begin{pmatrix} \tau_0^2 & \rho\tau_0\tau_1 \\ \rho\tau_0\tau_1 & \tau_1^2
        \end{pmatrix} + \sigma^2 \left[(Z_j^\mathsf{T} Z_j)^{-1}\right]_\text{pair},

    so a grid over :math:`\tau_0`, :math:`\tau_1` and :math:`\rho` gives the posterior. That
    learns nothing from the term's other effects, and takes sigma and other terms as known.
    docs/recovery.md measures the cost against full fits.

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
    sigma : float
        The supposed SD of the noise in one row.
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
        If the design or the prior is one for which the grid would stray from a full fit.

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
    rho, sigma = check.number(rho, "rho"), check.positive(sigma, "sigma")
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
    sigma: float,
    n: int,
    rng: np.random.Generator,
) -> Recovery:
    pair = find_pair(model, group, effects)
    priors = grid.pair_prior(pair.term.prior, pair.places)
    flat = [lambda edges: np.log(np.diff(edges))] * 3
    A, own, Sigma = pair.A / sigma, pair.complete, covariance(tau, [[1, rho], [rho, 1]])
    noise = np.linalg.inv(A[own].mT @ A[own]).mean(axis=0)
    reliability = np.diag(Sigma) / np.diag(Sigma + noise)
    if not 1e-6 < reliability.min() <= reliability.max() < 1 - 1e-8:
        raise ValueError(
            f"tau = {tau} and sigma = {sigma:g} make an effect all noise, or free of noise. Are "
            "they in the same units? In a lognormal model both are on the log scale."
        )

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
    )
