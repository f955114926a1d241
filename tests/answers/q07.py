import math

import numpy as np
from scipy import stats

import covprior as cp

from . import scale


def score_sd(p):
    s0, s1, sigma, month = p("s_0 = #~s_1 = #~residual SD is #~at month #")
    return math.hypot(s0, month * s1, sigma)


def _per_day(p):
    return p("s = #"), 7 if "weeks" in p else 14 if "fortnights" in p else p("of # days")


def per_day_scale(p):
    s, days = _per_day(p)
    return stats.halfnorm(scale=s / days)


def wrong_per_day_scale(p):
    s, days = _per_day(p)
    sizes = {"wrong_way": s * days, "unchanged": s, "root": s / days**0.5, "square": s / days**2}
    sizes |= {"wrong_way_square": s * days**2, "misses": 1.011 * s / days}
    sizes |= {"wrong_way_root": s * days**0.5, "variance": (s / days) ** 2, "upside_down": days / s}
    sizes |= {"variance_over_days": s * s / days}
    wrong = {name: scale("halfnorm", size) for name, size in sizes.items()}
    return wrong | {"location": scale("halfnorm", 1, loc=s), "family": scale("expon", s / days)}


def share_of_huge_rates(p):
    tau0 = p("normal with SD #", 0)

    def answer(s1, x, factor, n, rng):
        scales = s1 * (rng.random(n) if "scale is uniform" in p else np.sqrt(rng.chisquare(1, n)))
        logs = rng.normal(0, np.sqrt(tau0**2 + (x * scales) ** 2))
        return float(np.mean((abs(logs) if "or less than" in p else logs) > math.log(factor)))

    return answer


def centred_rho(p):
    *tau, rho, x = p("tau_0 = #~tau_1 = #~rho = #~x - #")
    return cp.decompose(cp.recentre(cp.covariance(tau, [[1, rho], [rho, 1]]), at=x))[1][0, 1]


def first_repair(p):
    verb = "Narrow" if "too variable" in p else "Widen"
    return p.pick(f"{verb}.*{'slope' if 'look right at time zero' in p else 'intercept'}")
