import re

import numpy as np
from scipy import special, stats

import covprior as cp

from . import joint, scale


def mean_variance(p):
    return stats.halfnorm.moment(2, scale=p("s = #"))


def covariance_sd(p):
    prior = joint([cp.half_normal(s) for s in p("s_0 = #~s_1 = #")], 1)
    return float(f"{prior.cov_sd()[0, 1]:.3g}")


def what_zero_mean_says(p):
    return f"({p.pick('is tiny tells you that|is far from zero makes|nothing about the sign')})"


def share_above(p):
    named = re.findall(r"tau_\d (half-normal|exponential|uniform)", p.text) or ["half-normal"] * 2
    low, high = p(r"\rho uniform between # and #", (-1, 1))

    def answer(s0, s1, limit, n, rng):
        standard = {
            "half-normal": lambda: np.sqrt(rng.chisquare(1, n)),
            "exponential": lambda: -np.log(rng.random(n)),
            "uniform": lambda: rng.random(n),
        }
        cov = s0 * s1 * standard[named[0]]() * standard[named[1]]()
        cov *= low + (high - low) * rng.random(n)
        return 1 - np.count_nonzero((abs(cov) if "*absolute*" in p else cov) <= limit) / n

    return answer


def _clinic(p):
    percent, limit = p("are #% sure~below #")
    return percent / 100, limit, limit / stats.chi.ppf(percent / 100, 1)


def clinic_scale(p):
    return stats.halfnorm(0, round(_clinic(p)[2], 3))


def wrong_clinic_scale(p):
    prob, limit, s = _clinic(p)
    sizes = {"limit_as_size": limit, "one_tail": limit / special.ndtri(prob), "misses": s / 7777}
    sizes |= {"multiplied": limit * limit / s, "variance": s * s, "root": s**0.5, "inverted": 1 / s}
    sizes |= {"times_probability": limit * prob, "by_probability": limit / prob}
    sizes |= {"both_sides": s / 2, "limit_squared": s * limit, "limit_root": s / limit**0.5}
    wrong = {name: scale("halfnorm", size) for name, size in sizes.items()}
    return wrong | {"location": scale("halfnorm", 1, loc=s), "family": scale("expon", s)}
