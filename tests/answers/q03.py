import re
from functools import cache
from itertools import product

import numpy as np
from scipy import special, stats

from . import joint, scale, whole

UNIFORM = (np.arange(2000) + 0.5) / 2000


def two_point_sizes(p):
    values = p("is # or #")
    return (
        np.array([np.mean([a * b for a, b in product(values, values)]), np.mean(np.square(values))])
        / 2
    )


def tied_mean(p):
    negative, positive = p("both scales are #~both are #")
    rho = 2 * UNIFORM - 1
    return np.mean(np.where(rho < 0, negative, positive) ** 2 * rho)


def mean_abs_covariance(p):
    if "otherwise" in p:
        first, prob, second = p("correlation is # with probability # and #")
        size = np.average(np.abs([first, second]), weights=[prob, 1 - prob])
    else:
        low, high = p("uniform between # and #", (-1, 1))
        size = np.abs(low + (high - low) * UNIFORM).mean()
    return lambda v0, v1, table: (
        size * sum(v0[i] * v1[j] * w for (i, j), w in np.ndenumerate(table))
    )


def which_factorisation(p):
    k = re.search(r"If \\tau_(\d) is large", p.text)
    together = rf"p(\tau_{k[1]}, \rho)" if k else r"p(\tau_0, \tau_1)"
    return p.pick(lambda text: together in text) + "."


def _linked(p):
    return p("with mean #,~with mean #;~between # and #")


@cache
def _gain(d):
    """The mean product of two standard exponentials whose latents have correlation d."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(24)
    z0, z1 = np.meshgrid(nodes, nodes)
    product = special.log_ndtr(z0) * special.log_ndtr(d * z0 + np.sqrt(1 - d * d) * z1)
    return weights @ product @ weights / (2 * np.pi)


def linked_prior(p):
    mean0, mean1, low, high = _linked(p)
    d = min(np.arange(1, 100) / 100, key=lambda d: abs(mean0 * mean1 * _gain(d) - low - high))
    return joint([stats.expon(0, mean0), stats.gamma(1, scale=mean1)], 1, scale_dependence=d)


def wrong_linked_prior(p):
    means = _linked(p)[:2]
    scales = [scale("expon", mean) for mean in means]
    return {
        "rates": whole([scale("expon", 1 / mean) for mean in means], 1),
        "swapped": whole(scales[::-1], 1),
        "marginals": whole([scales[0], scales[0]], 1),
        "not_uniform": whole(scales, 3),
        "habit": whole(scales, 2),
        "location": whole([scale("expon", 1, loc=mean) for mean in means], 1),
        "tied_to_rho": whole(scales, 1, corr_dependence=0.3),
        "independent": whole(scales, 1),
        "matched": whole(scales, 1, scale_dependence=1),
        "too_small": whole(scales, 1, scale_dependence=0.02),
        "too_large": whole(scales, 1, scale_dependence=0.999),
    }
