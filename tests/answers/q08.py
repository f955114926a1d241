import math

import numpy as np
from scipy import integrate, stats

import covprior as cp

from . import joint, scale, whole


def wishart_wall(p):
    *entries, k, limit = p("S_{00} = #~S_{11} = #~tau_# is below #")
    return stats.invgamma.cdf(limit**2, 1, scale=entries[int(k)] / 2)


def equal_marginals(p):
    return p.pick(r"tau_0 with \\tau_1" if "decov" in p else "lvert")


def decov_scales(p):
    sigma = p("residual SD of #", 1)

    def answer(size, shares):
        scales = [sigma * size * math.sqrt(share / np.mean(shares)) for share in shares]
        return max(scales) if "largest" in p else scales

    return answer


def obtained_mean(p):
    m, n = p("Beta(#, #)")

    def weight(rho):  # Given rho, the other two pairs are valid on an ellipse of this area.
        return (1 + rho) ** (m - 1) * (1 - rho) ** (n - 1) * math.pi * math.sqrt(1 - rho * rho)

    return integrate.quad(lambda r: r * weight(r), -1, 1)[0] / integrate.quad(weight, -1, 1)[0]


def _stand_in(p):
    q, median = p("with # effects~median of #")
    return q, median, cp.LKJ.from_statement(dim=q, within=0.5, prob=0.5).eta


def wishart_stand_in(p):
    q, m, eta = _stand_in(p)
    scales = [cp.half_cauchy(m), cp.half_t(3, 1.305 * m), cp.exponential(mean=1.445 * m)]
    return joint(scales[:q], eta)


def wrong_wishart_stand_in(p):
    q, m, eta = _stand_in(p)
    good = scale("halfcauchy", m)
    scales = {
        "size_as_median": scale("halfnorm", m),
        "mean_as_median": scale("expon", m),
        "multiplied": scale("halfnorm", 0.6745 * m),
        "times_log": scale("expon", m * math.log(2)),
        "as_rate": scale("expon", 1 / m),
        "by_mean": scale("halfnorm", m * math.sqrt(math.pi / 2)),
        "median": scale("halfcauchy", 1.02 * m),
        "wall": scale("lognorm", m, s=0.5),
    }
    shapes = {"not_uniform": 0.1, "habit": 2} | (
        {"flat_matrices": 1, "half_q": 1.5} if q == 3 else {}
    )
    wrong = {name: whole([good] * (q - 1) + [last], eta) for name, last in scales.items()}
    wrong |= {name: whole([good] * q, shape) for name, shape in shapes.items()}
    return wrong | {
        "dimension": whole([good], 1),
        "dependent": whole([good] * q, eta, scale_dependence=0.5),
    }
