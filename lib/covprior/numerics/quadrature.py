"""Exact moments of tau_k tau_l rho when the three are joined by normal latents."""

import math
from collections.abc import Callable

import numpy as np
from scipy import special

from ..support.arguments import Array, Distribution
from ..support.distributions import from_normal, is_discrete, moment, tail_index

UNKNOWN = "Estimate it from prior.sample(n) instead."
_MAX_ATOMS = 25
_NODES, _WEIGHTS = special.roots_legendre(10)
_GRADES = np.array([-8, -3, -1, 0, 1, 3, 8])


def product_moment(
    first: Distribution,
    second: Distribution,
    power: int,
    latent_corr: float,
    weight: Callable[[Array], Array] | None = None,
) -> float:
    """Return the mean of (tau_0 tau_1) ** power * weight(S), or inf if it diverges.

    The scales are quantile transforms of standard normals X and Y with correlation
    `latent_corr`. Write X = a S + b W and Y = a S - b W for independent standard
    normals S and W, and integrate over those. `weight` is bounded.
    """
    if latent_corr == 0 and weight is None:
        return moment(first, power) * moment(second, power)
    # A tail of index alpha makes tau ** power grow like exp(power / alpha * X^2 / 2).
    # The integral converges when the normal density beats that in every direction.
    u, v = power / tail_index(first), power / tail_index(second)
    if max(u, v) >= 1 or (1 - u) * (1 - v) <= latent_corr**2 * u * v + 1e-9:
        return math.inf

    a, b = math.sqrt((1 + latent_corr) / 2), math.sqrt((1 - latent_corr) / 2)
    x_jumps, y_jumps = _jumps(first), _jumps(second)
    s_breaks = np.concatenate(
        [
            np.add.outer(np.append(x_jumps, y_jumps), b * _GRADES).ravel() / a,
            np.add.outer(x_jumps, y_jumps).ravel() / (2 * a),
            np.outer([1, 0.1, 0.01] if weight else [], _GRADES).ravel() / 4,
        ]
    )
    for radius in (8, 16, 24, 36):
        s, s_weights = normal_rule(np.unique(s_breaks), radius)
        S = s[:, None]
        w_breaks = np.hstack([x_jumps - a * S, a * S - y_jumps]) / max(b, 1e-12)
        W, w_weights = normal_rule(w_breaks, radius)
        distance = np.hypot(S, W)
        near = distance < radius
        terms = np.zeros_like(W)
        with np.errstate(all="ignore"):
            logs = np.log(from_normal(first, (a * S + b * W)[near]))
            logs += np.log(from_normal(second, (a * S - b * W)[near]))
            terms[near] = np.exp(power * logs + np.log((s_weights[:, None] * w_weights)[near]))
        if terms[distance > radius - 1].sum() < 1e-8 * terms.sum() < math.inf:
            return float(terms.sum(axis=1) @ (weight(s) if weight else np.ones_like(s)))
    raise ValueError(f"These tails are too heavy for an exact moment. {UNKNOWN}")


def smoothed(h: Callable[[Array], Array], latent_corr: float) -> Callable[[Array], Array]:
    """Return s -> E(h(U) | S = s) for standard normals U and S; h may bend at 0."""
    spread = max(math.sqrt(1 - min(latent_corr**2, 1)), 1e-12)

    def conditional_mean(s: Array) -> Array:
        centre = latent_corr * s[:, None]
        bends = np.outer([0.1, 0.003], _GRADES).ravel()
        noise, weights = normal_rule((bends - centre) / spread, radius=8)
        return np.vecdot(h(centre + spread * noise), weights)

    return conditional_mean


def normal_rule(breaks: Array, radius: int) -> tuple[Array, Array]:
    """Return nodes and weights for a mean over one standard normal variable.

    Gauss-Legendre panels end at each of `breaks` (last axis), so that a function
    which jumps there is integrated as accurately as a smooth one.
    """
    regular = np.arange(-radius, radius + 1, 2.0)
    regular = np.broadcast_to(regular, (*breaks.shape[:-1], len(regular)))
    edges = np.sort(np.concatenate([regular, breaks.clip(-radius, radius)], axis=-1))
    half = np.diff(edges)[..., None] / 2
    nodes = edges[..., :-1, None] + half * (1 + _NODES)
    weights = half * _WEIGHTS * np.exp(-(nodes**2) / 2) / math.sqrt(2 * math.pi)
    shape = (*breaks.shape[:-1], -1)
    return nodes.reshape(shape), weights.reshape(shape)


def _jumps(dist: Distribution) -> Array:
    """The latent values at which a discrete scale steps to its next value."""
    if not is_discrete(dist):
        return np.empty(0)
    probs = getattr(dist.dist, "pk", None)
    if probs is None or len(probs) > _MAX_ATOMS:
        raise ValueError(
            "Exact moments with dependent discrete scales need discrete(values, probs) "
            f"with at most {_MAX_ATOMS} values. {UNKNOWN}"
        )
    return special.ndtri(np.cumsum(probs)[:-1].clip(0, 1))
